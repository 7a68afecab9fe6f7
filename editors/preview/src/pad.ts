// The pad of tools beside the selection. With nothing selected, it has the tools for the plane, in a corner.
import { actionButton, html } from './dom';
import { Connecting } from './drags/connecting';
import { area, boxAround, corners, grown, lowestBy, overlap } from './geometry';
import { icon, iconButton } from './icons';
import type { Pointer } from './pointer';
import { below, type Menu, type MenuItem } from './popups';
import type { Box, Figure, MenuAction, Point, Tool } from './protocol';
import type { Session } from './session';

/** Between the pad and the selection, and between it and the edge of the view. */
const [GAP, MARGIN] = [14, 8];

/** The share of itself that the pad may cover before it leaves its usual side, where the hand looks for it. */
const HABIT = 0.1;

export class Pad {
  readonly element = html('div', { class: 'pad', role: 'toolbar', 'aria-label': 'Tools', hidden: '' });
  #tools = Promise.resolve<Tool[]>([]);
  #shown = '';

  constructor(
    private readonly session: Session,
    private readonly menu: Menu,
    private readonly pointer: Pointer,
  ) {
    session.on('frame', () => this.#refresh());
    session.on('selection', () => {
      this.element.hidden = true;
      this.#refresh();
    });
    // A button that moves or is replaced between press and release loses its click, so the pad waits for the result.
    session.on('edit', () => (this.element.hidden = true));
    session.on('idle', () => this.#showWhenKnown());
  }

  /** Uses the tool that has this key. The brackets move the ends of a line. */
  useKey(key: string): void {
    const { session } = this;
    if (session.canEdit && session.only?.points && '[]'.includes(key)) {
      this.pointer.connect(Connecting.ofLine(session, session.only, key === '['));
      return;
    }
    session.inTurn(async () => {
      const tools = await this.#tools;
      const tool = tools.find((tool) => tool.key === key);
      if (tool?.choices.length) this.#show(tools);
      if (tool) this.#use(tool, this.element);
    });
  }

  /** Opens the menu of fixes and refactorings for the first selected element. */
  offerActions(at?: Point): void {
    const [id] = this.session.selected;
    if (id === undefined) return;
    this.session.inTurn(async () => {
      const actions = await this.session.host.ask('actions', { id });
      this.#show(await this.#tools);
      const spot = at ?? below(this.element);
      const item = ({ title }: MenuAction): MenuItem => [title, () => this.session.act(id, title)];
      const items = actions.flatMap((action): MenuItem[] => {
        const group = actions.filter(
          (other) => other === action || (other.group !== null && other.group === action.group),
        );
        if (group.length === 1) return [item(action)];
        const heading = html('span', { class: 'group' }, action.group ?? '');
        return group[0] === action ? [[heading, () => this.menu.open(spot, group.map(item))]] : [];
      });
      this.menu.open(spot, [...items, ['Go to the XML', () => this.session.showSource(true)]]);
    });
  }

  /** Puts the pad on that side of the selection where it hides the fewest shapes and labels, by choice above. */
  place(): void {
    const { scene, camera, selected, canvas } = this.session;
    const figures = scene.all(selected);
    const { style, offsetWidth: width, offsetHeight: height } = this.element;
    if (figures.length === 0) return void (style.left = style.top = '');
    const boxesOf = ({ bounds, label }: Figure): Box[] => (label ? [bounds, label] : [bounds]);
    const around = grown(camera.onScreen(boxAround(figures.flatMap(boxesOf).flatMap(corners))), GAP);
    const x = figures[0]?.form === 'frame' ? around.x + GAP : around.x + (around.width - width) / 2;
    const y = around.y + (around.height - height) / 2;
    const { clientWidth, clientHeight } = canvas.element;
    const places = [
      { x, y: around.y - height },
      { x, y: around.y + around.height },
      { x: around.x + around.width, y },
      { x: around.x - width, y },
    ].map((place) => ({
      x: Math.max(MARGIN, Math.min(place.x, clientWidth - width - MARGIN)),
      y: Math.max(MARGIN, Math.min(place.y, clientHeight - height - MARGIN)),
      width,
      height,
    }));
    const taken = scene.figures
      .filter(({ form }) => form === 'solid')
      .flatMap(boxesOf)
      .map((box) => camera.onScreen(box));
    const hidden = (place: Box): number => taken.reduce((sum, box) => sum + overlap(place, box), 0);
    const best = lowestBy(places, (place) => hidden(place) + places.indexOf(place) * area(place) * HABIT);
    [style.left, style.top] = [`${best?.x ?? x}px`, `${best?.y ?? y}px`];
  }

  #refresh(): void {
    this.#tools = this.#ask().catch(() => []);
    this.#showWhenKnown();
  }

  #showWhenKnown(): void {
    const tools = this.#tools;
    void tools.then((found) => tools === this.#tools && !this.session.isBusy && this.#show(found));
  }

  async #ask(): Promise<Tool[]> {
    const { session } = this;
    if (!session.canEdit || !session.picture) return [];
    if (session.only) return session.ask('pad', { id: session.only.id });
    return session.scene.all(session.selected).length > 0
      ? []
      : session.ask('palette', { plane: session.picture.plane });
  }

  #show(tools: Tool[]): void {
    const { scene, selected, canEdit } = this.session;
    const count = scene.all(selected).length;
    const role = count > 0 ? 'beside' : scene.figures.length > 0 ? 'corner' : 'first';
    const shown = JSON.stringify([tools, role, count]);
    if (shown !== this.#shown)
      this.element.replaceChildren(...tools.map((tool) => this.#button(tool)), ...this.#common(count));
    [this.#shown, this.element.dataset.role, this.element.hidden] = [shown, role, !canEdit];
    this.place();
  }

  #button(tool: Tool): HTMLButtonElement {
    const key = tool.key?.toUpperCase();
    const attributes = { title: key ? `${tool.title} (${key})` : tool.title, 'aria-label': tool.title };
    const menu: Record<string, string> = tool.choices.length > 0 ? { 'aria-haspopup': 'menu' } : {};
    // The press on a tool that connects has begun its line already.
    const use = (): void => (this.pointer.isDragging ? undefined : this.#use(tool, element));
    const element = actionButton({ ...attributes, ...menu }, use, icon(tool.icon), html('span', {}, tool.title));
    if (tool.connects) element.addEventListener('pointerdown', (press) => this.#use(tool, element, press));
    return element;
  }

  /** What every selection can do. */
  #common(count: number): HTMLElement[] {
    const { session } = this;
    const remove = actionButton(
      { title: 'Remove (Delete)', 'aria-label': 'Remove' },
      () => session.perform({ do: 'remove', ids: session.selected }),
      icon('remove'),
    );
    const actions = iconButton('Fixes and refactorings', 'actions', () => this.offerActions(below(actions)), '.');
    const source = iconButton('Go to the XML', 'source', () => session.showSource(true), 'Ctrl+Enter');
    return count === 1 ? [html('hr'), actions, source, remove] : count > 1 ? [remove] : [];
  }

  #use(tool: Tool, anchor: Element, press?: PointerEvent): void {
    const { session } = this;
    const item = (choice: Tool): MenuItem => [
      html('span', { class: 'choice' }, icon(choice.icon), choice.title),
      () => this.#use(choice, anchor),
    ];
    if (tool.choices.length > 0) this.menu.open(below(anchor), tool.choices.map(item));
    else if (tool.field) session.type(tool.field);
    else if (tool.connects && session.only) this.pointer.connect(Connecting.fromShape(session, session.only), press);
    else session.perform({ do: 'use', id: session.only?.id ?? null, title: tool.title });
  }
}
