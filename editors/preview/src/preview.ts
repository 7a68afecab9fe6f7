// The live picture. It shows what its host sends, and sends gestures back; it knows nothing of BPMN.
import { Camera } from './camera';
import { Canvas } from './canvas';
import { html } from './dom';
import { listenToKeys } from './keyboard';
import { type Controls, editLabel, helpList, type Key, pressOnCanvas } from './keys';
import { badges, problemsByElement } from './overlays/badges';
import { doors } from './overlays/doors';
import { addOverlay } from './overlays/overlay';
import { halo, handles } from './overlays/selection';
import { VariableMarks } from './overlays/variable';
import { Pad } from './pad';
import { Play } from './play/play';
import { Pointer } from './pointer';
import { below, Menu, ProblemCard, problemLine, showAt } from './popups';
import './preview.css';
import './play/play.css';
import type { Host, Problem } from './protocol';
import { Search } from './search';
import { Session } from './session';
import { TextInput } from './text-input';
import { Toolbar } from './toolbar';

export { onSystemThemeChange, systemTheme } from './system-theme';

/** From the bottom up. */
const OVERLAYS = [halo, doors, badges, handles];
const PROBLEMS_LISTED = 100;

export class Preview {
  readonly #root = html('div', { class: 'bpmn-preview' });
  readonly #banner = html('div', { class: 'banner', role: 'status', hidden: '' });
  readonly #notice = html('div', { class: 'toast', role: 'status' });
  readonly #notes = html('footer', { class: 'notes' });
  readonly #help = html('div', { class: 'popup help', role: 'note', hidden: '' }, helpList());
  /** Tells a screen reader what is selected. */
  readonly #announcer = html('div', { class: 'announcer', 'aria-live': 'polite' });
  readonly #card = new ProblemCard();
  readonly #session: Session;
  readonly #toolbar: Toolbar;
  readonly #menu: Menu;
  readonly #pointer: Pointer;
  readonly #pad: Pad;
  readonly #input: TextInput;
  readonly #search: Search;
  readonly #variables: VariableMarks;
  readonly #play: Play;
  #problems = new Map<string, Problem[]>();

  constructor(parent: HTMLElement, host: Host) {
    const canvas = new Canvas();
    const session = (this.#session = new Session(host, canvas, new Camera(canvas.element, () => this.#followCamera())));
    this.#variables = new VariableMarks(session);
    for (const overlay of OVERLAYS) addOverlay(session, overlay);
    this.#menu = new Menu(canvas.element);
    this.#pointer = new Pointer(session, (isDragging) => this.#root.classList.toggle('dragging', isDragging));
    this.#pad = new Pad(session, this.#menu, this.#pointer);
    this.#input = new TextInput(session);
    this.#search = new Search(session);
    this.#play = new Play(session, this.#menu, this.#pointer);
    this.#toolbar = this.#newToolbar();

    const floating = [this.#pad.element, this.#input.element, this.#search.element, this.#banner, this.#notice];
    const picture = html('main', {}, canvas.element, this.#notes, this.#variables.legend, ...floating);
    const stage = html('div', { class: 'stage' }, html('div', { class: 'split' }, picture, this.#play.panel.element));
    this.#root.append(
      this.#toolbar.element,
      stage,
      this.#menu.element,
      this.#card.element,
      this.#help,
      this.#announcer,
    );
    parent.append(this.#root);

    session.on('frame', () => this.#showFrame());
    session.on(
      'selection',
      () =>
        (this.#announcer.textContent = session.scene
          .all(session.selected.slice(0, 3))
          .map(({ title }) => title)
          .join(', ')),
    );
    this.#play.player.onChange(() => {
      const { isOpen, played } = this.#play.player;
      this.#root.classList.toggle('running', isOpen);
      this.#toolbar.showPlaying(played !== undefined);
    });
    session.on('notice', (message, isRefusal) => this.#notify(message, isRefusal));
    listenToKeys(this.#root, session, (key) => this.#press(key));
    for (const name of ['busy', 'idle'] as const)
      session.on(name, () => (this.#root.ariaBusy = String(session.isBusy)));
    this.#listenToPointer(canvas.element);
    session.start();
  }

  /** The id of the plane that is shown. */
  get plane(): string | undefined {
    return this.#session.picture?.plane;
  }

  #newToolbar(): Toolbar {
    const session = this.#session;
    return new Toolbar({
      openPlane: (id) => void session.openPlane(id),
      choosePlane: (anchor) =>
        this.#menu.open(
          below(anchor),
          (session.picture?.planes ?? []).map(({ id, name }) => [name, () => void session.openPlane(id)]),
        ),
      listProblems: (anchor) => this.#listProblems(anchor),
      listVariables: (anchor) => this.#listVariables(anchor),
      play: () => this.#play.toggle(),
      zoomBy: (factor) => session.camera.zoomBy(factor),
      fit: () => session.camera.fit(),
      search: () => this.#search.open(),
      undo: () => session.command('undo'),
      redo: () => session.command('redo'),
      help: () => this.#showHelp(),
    });
  }

  #showFrame(): void {
    const { picture, pictureTheme, problems, staleness, isReadOnly, host } = this.#session;
    this.#root.dataset.theme = host.theme();
    this.#root.classList.toggle('stale', staleness !== null);
    this.#root.classList.toggle('read-only', isReadOnly);
    // The last good picture cannot be drawn again in a new theme, so it keeps the paper that its ink was chosen for.
    this.#root.classList.toggle('own-paper', picture !== undefined && pictureTheme !== host.theme());
    [this.#banner.textContent, this.#banner.hidden] = [staleness, staleness === null];
    this.#problems = problemsByElement(this.#session);
    this.#toolbar.showProblems(problems);
    if (picture) this.#toolbar.showPlanes(picture);
    this.#notes.textContent = picture?.figures.length || isReadOnly ? (picture?.notes.join(' ') ?? '') : '';
  }

  #followCamera(): void {
    const { canvas, camera } = this.#session;
    canvas.setZoom(camera.zoom);
    this.#toolbar.showZoom(camera.zoom);
    this.#pad.place();
    this.#input.place();
  }

  /** Each notice is a new element, so that its fading starts anew. */
  #notify(message: string, isRefusal: boolean): void {
    this.#notice.replaceChildren(...(message ? [html('span', { class: isRefusal ? 'refusal' : '' }, message)] : []));
  }

  #press(key: Key): boolean {
    const controls: Controls = {
      search: () => this.#search.open(),
      listVariables: () => this.#listVariables(this.#toolbar.element),
      offerActions: () => this.#pad.offerActions(),
      useTool: (letter) => this.#pad.useKey(letter),
      help: () => this.#showHelp(),
    };
    this.#help.hidden = true;
    this.#card.hide();
    const open = [this.#menu, this.#input, this.#search].find(({ isOpen }) => isOpen);
    if (open) return open.press(key);
    if (this.#play.panel.hasFocus) return this.#play.pressInPanel(key);
    if (this.#pointer.isDragging) return this.#pointer.press(key);
    if (key.key === 'Escape' && this.#variables.clear()) return true;
    const isForButton = document.activeElement instanceof HTMLButtonElement && ['Enter', ' ', 'Tab'].includes(key.key);
    return !isForButton && (this.#play.pressOnCanvas(key) || pressOnCanvas(this.#session, controls, key));
  }

  #listenToPointer(canvas: SVGSVGElement): void {
    const session = this.#session;
    // A click on a button leaves the keys with the canvas.
    this.#root.addEventListener('mousedown', (event) => {
      this.#help.hidden = true;
      if (!(event.target instanceof Element && event.target.closest('.toolbar, .pad, .run-panel header'))) return;
      event.preventDefault();
      canvas.focus();
    });
    // VS Code and a new tab focus the page, and not an element in it.
    const takeKeys = (): void => {
      if (document.activeElement === document.body && this.#root.parentElement === document.body) canvas.focus();
    };
    addEventListener('focus', takeKeys);
    if (document.hasFocus()) takeKeys();
    canvas.addEventListener('dblclick', (event) => {
      if (this.#pointer.hitOf(event)?.part !== 'inside' && !event.shiftKey) editLabel(session);
    });
    canvas.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      const id = this.#pointer.hitOf(event)?.figure.id;
      if (id === undefined || this.#menu.isOpen || session.isBusy) return;
      session.select([id]);
      this.#card.hide();
      this.#pad.offerActions({ x: event.clientX, y: event.clientY });
    });
    canvas.addEventListener('pointermove', (event) => {
      const isResting = event.buttons === 0 && !this.#menu.isOpen && !this.#pointer.isDragging && !this.#input.isOpen;
      const hit = isResting ? this.#pointer.hitOf(event) : undefined;
      const id = hit?.part === 'inside' ? undefined : hit?.figure.id;
      canvas.classList.toggle('pointing', id !== undefined);
      const isOnBadge = event.target instanceof Element && event.target.closest('[data-badge]') !== null;
      this.#card.show({ x: event.clientX, y: event.clientY }, (isOnBadge && this.#problems.get(id ?? '')) || []);
    });
    canvas.addEventListener('pointerleave', () => this.#card.hide());
  }

  #showHelp(): void {
    const { right, bottom } = this.#toolbar.element.getBoundingClientRect();
    showAt(this.#help, { x: right, y: bottom + 4 });
  }

  #listVariables(anchor: HTMLElement): void {
    this.#session.inTurn(async () => this.#menu.open(below(anchor), await this.#variables.menuItems()));
  }

  #listProblems(anchor: HTMLElement): void {
    const session = this.#session;
    const listed = session.problems.filter(({ severity }) => severity !== 'hint').slice(0, PROBLEMS_LISTED);
    const show = (problem: Problem): void =>
      session.inTurn(async () => {
        await session.goTo(problem);
        session.showSource(false);
      });
    this.#menu.open(
      below(anchor),
      listed.map((problem) => [problemLine(problem), () => show(problem)]),
    );
  }
}
