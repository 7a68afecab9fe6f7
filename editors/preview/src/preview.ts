// The live preview. It shows what its host sends and passes clicks back; it knows nothing of BPMN.
import { type Box, Camera } from './camera';
import { Canvas } from './canvas';
import { html } from './dom';
import { Menu, type MenuItem, ProblemCard, problemLine } from './popups';
import './preview.css';
import type { Cursor, Frame, Host, HostEvent, MenuAction, PlaneName, Problem } from './protocol';
import { Toolbar, ZOOM_STEP } from './toolbar';

export { onSystemThemeChange, systemTheme } from './system-theme';

const PAN_STEP = 60;
const PROBLEMS_LISTED = 100;

export class Preview {
  readonly #root = html('div', { class: 'bpmn-preview' });
  readonly #banner = html('div', { class: 'banner', role: 'status', hidden: '' });
  readonly #notes = html('footer', { class: 'notes' });
  readonly #canvas = new Canvas();
  readonly #menu = new Menu();
  readonly #card = new ProblemCard();
  readonly #camera = new Camera(this.#canvas.element, (zoom) => this.#toolbar.showZoom(zoom));
  readonly #toolbar = new Toolbar({
    openPlane: (id) => this.#openPlane(id),
    choosePlane: (anchor) => this.#choosePlane(anchor),
    listProblems: (anchor) => this.#listProblems(anchor),
    zoomBy: (factor) => this.#camera.zoomBy(factor),
    fit: () => this.#camera.fit(),
  });

  #wantedPlane: string | null = null;
  #shownPlane: string | undefined;
  #otherPlanes: PlaneName[] = [];
  #problems: Problem[] = [];
  #selected: string[] = [];
  #run: string | null = null;
  #loading: 'idle' | 'busy' | 'outdated' = 'idle';

  constructor(
    parent: HTMLElement,
    private readonly host: Host,
  ) {
    const stage = html('main', {}, this.#canvas.element, this.#banner, this.#notes);
    this.#root.append(this.#toolbar.element, stage, this.#menu.element, this.#card.element);
    parent.append(this.#root);
    this.#listenToUser(this.#canvas.element);
    host.listen((event) => this.#hear(event));
    void this.#reload();
  }

  #hear(event: HostEvent): void {
    if (event.type === 'changed') void this.#reload();
    else if (event.type === 'cursor') this.#followCursor(event.cursor);
    else this.#markStale('The file was closed, so this picture no longer follows it.');
  }

  /** One request at a time: changes that arrive meanwhile cost one more, however many they are. */
  async #reload(): Promise<void> {
    if (this.#loading !== 'idle') {
      this.#loading = 'outdated';
      return;
    }
    do {
      this.#loading = 'busy';
      const theme = this.host.theme();
      this.#root.dataset.theme = theme;
      const view = { plane: this.#wantedPlane, theme, run: this.#run };
      await this.#attempt(async () => this.#show(await this.host.ask('frame', view)));
    } while (this.#isOutdated());
    this.#loading = 'idle';
  }

  #isOutdated(): boolean {
    return this.#loading === 'outdated';
  }

  #show({ picture, fault, problems }: Frame): void {
    this.#problems = problems;
    this.#toolbar.showProblems(problems);
    this.#markStale(fault && (this.#shownPlane === undefined ? fault : `This is the last good picture. ${fault}`));
    if (!picture) return;
    this.#camera.setContent(this.#canvas.show(picture.svg));
    if (picture.plane !== this.#shownPlane) this.#camera.fit();
    [this.#shownPlane, this.#otherPlanes] = [picture.plane, picture.planes];
    this.#toolbar.showPlanes(picture);
    this.#canvas.showDoors(picture.planes.map(({ id }) => id));
    this.#canvas.showProblems(problems);
    this.#canvas.highlight(this.#canvas.firstDrawn(this.#selected));
    this.#notes.textContent = picture.notes.join(' ');
  }

  #markStale(reason: string | null): void {
    this.#root.classList.toggle('stale', reason !== null);
    this.#say(reason);
  }

  #say(message: string | null): void {
    this.#banner.textContent = message;
    this.#banner.hidden = message === null;
  }

  async #attempt(work: () => Promise<unknown>): Promise<void> {
    await work().catch((error: unknown) => this.#say(error instanceof Error ? error.message : String(error)));
  }

  #followCursor({ elements, plane }: Cursor): void {
    if (elements.join() === this.#selected.join()) return;
    const box = this.#select(elements);
    if (box) this.#camera.bringIntoView(box);
    else if (plane !== null && plane !== this.#shownPlane) this.#openPlane(plane);
  }

  #openPlane(id: string): void {
    this.#wantedPlane = id;
    void this.#reload();
  }

  #listenToUser(canvas: SVGSVGElement): void {
    canvas.addEventListener('click', (event) => this.#click(event));
    canvas.addEventListener('dblclick', (event) => {
      const plane = this.#otherPlanes.find(({ id }) => id === this.#canvas.idAt(event));
      if (plane) this.#openPlane(plane.id);
    });
    canvas.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      void this.#attempt(() => this.#offerActions(event));
    });
    canvas.addEventListener('pointermove', (event) => {
      const id = event.buttons === 0 && !this.#menu.isOpen ? this.#canvas.idAt(event) : undefined;
      canvas.classList.toggle('pointing', id !== undefined);
      this.#card.show(event, id === undefined ? [] : this.#canvas.problemsOf(id));
    });
    canvas.addEventListener('pointerleave', () => this.#card.hide());
    canvas.addEventListener('keydown', (event) => this.#key(event));
  }

  #click(event: MouseEvent): void {
    if (this.#camera.wasDragged) return;
    const door = event.target instanceof Element && event.target.closest<SVGElement>('[data-door]')?.dataset.door;
    const id = this.#canvas.idAt(event);
    if (door) this.#openPlane(door);
    else if (id !== undefined) this.#reveal(id);
  }

  #key(event: KeyboardEvent): void {
    const action = {
      '+': () => this.#camera.zoomBy(ZOOM_STEP),
      '=': () => this.#camera.zoomBy(ZOOM_STEP),
      '-': () => this.#camera.zoomBy(1 / ZOOM_STEP),
      '0': () => this.#camera.fit(),
      ArrowLeft: () => this.#camera.panBy(-PAN_STEP, 0),
      ArrowRight: () => this.#camera.panBy(PAN_STEP, 0),
      ArrowUp: () => this.#camera.panBy(0, -PAN_STEP),
      ArrowDown: () => this.#camera.panBy(0, PAN_STEP),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Puts the halo on the first of `ids` that is drawn, shows the run of its finding, and returns where it is. */
  #select(ids: string[]): Box | undefined {
    this.#selected = ids;
    const run = this.#problems.find((problem) => problem.run !== null && problem.run === ids[0])?.run ?? null;
    if (run !== this.#run) {
      this.#run = run;
      void this.#reload();
    }
    return this.#canvas.highlight(this.#canvas.firstDrawn(ids));
  }

  #reveal(id: string): void {
    this.#select([id]);
    void this.#attempt(() => this.host.ask('reveal', { id }));
  }

  async #offerActions(event: MouseEvent): Promise<void> {
    const id = this.#canvas.idAt(event);
    if (id === undefined) return;
    this.#select([id]);
    this.#card.hide();
    const actions = await this.host.ask('actions', { id });
    const item = ({ title }: MenuAction): MenuItem => [
      title,
      () => void this.#attempt(() => this.host.ask('run', { id, title })),
    ];
    const items = actions.flatMap((action): MenuItem[] => {
      const group = actions.filter(
        (other) => other === action || (other.group !== null && other.group === action.group),
      );
      if (group.length === 1) return [item(action)];
      const heading = html('span', { class: 'group' }, action.group ?? '');
      return group[0] === action ? [[heading, () => this.#menu.open(event, group.map(item))]] : [];
    });
    if (items.length > 0) this.#menu.open(event, items);
  }

  #choosePlane(anchor: HTMLElement): void {
    const planes = this.#otherPlanes.map(({ id, name }): MenuItem => [name, () => this.#openPlane(id)]);
    this.#menu.open(below(anchor), planes);
  }

  #listProblems(anchor: HTMLElement): void {
    const listed = this.#problems.filter(({ severity }) => severity !== 'hint').slice(0, PROBLEMS_LISTED);
    const revealFirst = ([id]: string[]): void => (id === undefined ? undefined : this.#reveal(id));
    this.#menu.open(
      below(anchor),
      listed.map((problem) => [problemLine(problem), () => revealFirst(problem.elements)]),
    );
  }
}

function below(anchor: HTMLElement): { clientX: number; clientY: number } {
  const { left, bottom } = anchor.getBoundingClientRect();
  return { clientX: left, clientY: bottom + 4 };
}
