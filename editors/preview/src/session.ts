// What is shown and selected, and all talk with the host. Every other part of the preview reads this, and redraws when
// it changes.
import type { Camera } from './camera';
import type { Canvas } from './canvas';
import type {
  EditorCommand,
  Field,
  Figure,
  Gesture,
  Host,
  HostEvent,
  Performed,
  Picture,
  Problem,
  Question,
  Questions,
  ShownRun,
  Spot,
  Theme,
} from './protocol';
import { Scene } from './scene';

interface Events {
  /** A new frame has come, with or without a picture. */
  frame: [];
  selection: [];
  busy: [];
  /** An edit is begun, after which the picture will be another. */
  edit: [];
  /** All work that was begun is done. */
  idle: [];
  /** A text is to be typed. */
  field: [Field];
  notice: [message: string, isRefusal: boolean];
  /** The picture is of another file from now on. */
  replaced: [];
  run: [ShownRun | null];
}

export class Session {
  /** The last good picture, and the theme that it was drawn in. */
  picture: Picture | undefined;
  pictureTheme: Theme | undefined;
  scene = new Scene();
  problems: Problem[] = [];
  selected: string[] = [];
  isReadOnly = false;

  readonly #listeners: { [Name in keyof Events]: ((...details: Events[Name]) => void)[] } = {
    frame: [],
    selection: [],
    busy: [],
    edit: [],
    idle: [],
    field: [],
    notice: [],
    replaced: [],
    run: [],
  };
  /** The elements that were made in this picture. Their ids follow their names. */
  readonly #made = new Set<string>();
  /** The new id by the old, for a drag that began while a name was still on its way. */
  readonly #renamed = new Map<string, string>();
  #isPlaying = false;
  #fault: string | null = null;
  #detachment: string | null = null;
  #wantedPlane: string | null = null;
  #run: string | null = null;
  #loading = Promise.resolve();
  #nextLoad: Promise<void> | undefined;
  #work = Promise.resolve();
  #waiting = 0;
  /** Counts the files that were shown. Work that waits for an earlier one is dropped. */
  #file = 0;

  constructor(
    readonly host: Host,
    readonly canvas: Canvas,
    readonly camera: Camera,
  ) {}

  start(): void {
    this.host.listen((event) => this.#hear(event));
    void this.reload();
  }

  on<Name extends keyof Events>(name: Name, listener: (...details: Events[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  /** Why the picture is not that of the file as it is now. */
  get staleness(): string | null {
    return (
      this.#detachment ??
      (this.#fault && (this.picture ? `This is the last good picture. ${this.#fault}` : this.#fault))
    );
  }

  get canEdit(): boolean {
    return !this.isReadOnly && !this.#isPlaying && this.picture !== undefined && this.staleness === null;
  }

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  /** The selected figure, if there is exactly one. */
  get only(): Figure | undefined {
    return this.selected.length === 1 ? this.scene.get(this.selected[0]) : undefined;
  }

  /** While a run is played, clicks and keys answer it, and do not edit. */
  setPlaying(isPlaying: boolean): void {
    if (isPlaying === this.#isPlaying) return;
    this.#isPlaying = isPlaying;
    this.#emit('selection');
    this.#followRun();
  }

  /** Ends once a frame is shown that was asked for after this call. Calls that come meanwhile share one request. */
  reload(): Promise<void> {
    this.#nextLoad ??= this.#loading = this.#loading.then(() => {
      this.#nextLoad = undefined;
      return this.#load();
    });
    return this.#nextLoad;
  }

  async openPlane(id: string): Promise<void> {
    this.#wantedPlane = id;
    await this.reload();
  }

  select(ids: string[]): void {
    if (ids.join() === this.selected.join()) return;
    this.selected = ids;
    this.#emit('selection');
    this.#followRun();
  }

  /** Selects an element and pans to it. */
  focusOn(id: string | null | undefined): void {
    const figure = this.scene.get(id);
    this.select(figure ? [figure.id] : []);
    if (figure) this.camera.bringIntoView(figure.bounds);
  }

  /** Selects an element and brings it into view, on whichever plane it is. */
  async goTo({ elements, plane }: Spot): Promise<void> {
    if (plane !== null && !this.scene.get(elements[0])) await this.openPlane(plane);
    this.focusOn(this.canvas.firstDrawn(elements));
  }

  /** Shows the XML of the first selected element. */
  showSource(focus: boolean): void {
    const [id] = this.selected;
    if (id !== undefined) this.host.ask('reveal', { id, focus }).catch((error: unknown) => this.complain(error));
  }

  async ask<About extends keyof Questions>(about: About, details: Questions[About][0]): Promise<Questions[About][1]> {
    return (await this.host.ask('question', { question: { about, ...details } as Question })) as Questions[About][1];
  }

  /** Does `work` after all that was begun before it, so that each gesture meets the result of the last. */
  inTurn(work: () => Promise<unknown>): void {
    const file = this.#file;
    this.#waiting += 1;
    this.#emit('busy');
    this.#work = this.#work.then(async () => {
      if (file === this.#file) await work().catch((error: unknown) => this.complain(error));
      this.#waiting -= 1;
      if (!this.isBusy) this.#emit('idle');
    });
  }

  perform(gesture: Gesture): void {
    const current = (id: string): string => (this.scene.get(id) ? id : (this.#renamed.get(id) ?? id));
    this.#edit(() => this.#send('ids' in gesture ? { ...gesture, ids: gesture.ids.map(current) } : gesture));
  }

  /** Runs one of an element's fixes or refactorings. */
  act(id: string, title: string): void {
    this.#edit(() => this.host.ask('act', { id, title }));
  }

  write(field: Field): void {
    const isNew = this.#made.has(field.id);
    this.#edit(async () => {
      const performed = await this.#send({ do: 'write', field, isNew });
      if (isNew && performed.select !== null) {
        this.#made.add(performed.select);
        this.#renamed.set(field.id, performed.select);
      }
      // A click elsewhere ends the typing too, and what it selected stays so.
      return this.selected.includes(field.id) ? performed : { ...performed, select: null };
    });
  }

  type(field: Field): void {
    if (this.canEdit) this.#emit('field', field);
  }

  command(command: EditorCommand): void {
    this.inTurn(async () => {
      await this.host.ask('editor', { command });
      await this.reload();
    });
  }

  say(message: string): void {
    this.#emit('notice', message, false);
  }

  complain(error: unknown): void {
    this.#emit('notice', error instanceof Error ? error.message : String(error), true);
  }

  #send(gesture: Gesture): Promise<Performed> {
    return this.host.ask('gesture', { plane: this.picture?.plane ?? '', gesture });
  }

  #edit(request: () => Promise<Performed>): void {
    this.#emit('edit');
    this.inTurn(async () => {
      this.camera.hold();
      const { select, field, notes } = await request();
      await this.reload();
      if (select !== null) this.focusOn(select);
      this.say(notes.join('. '));
      if (field?.key === 'label') this.#made.add(field.id);
      if (field) this.type(field);
    });
  }

  #hear(event: HostEvent): void {
    if (event.type === 'cursor') {
      this.#followCursor(event.cursor);
    } else if (event.type === 'run') {
      this.#emit('run', event.run);
    } else if (event.type === 'detached') {
      this.#detachment = event.reason;
      this.#emit('frame');
    } else {
      if (event.type === 'replaced') this.#forgetFile();
      void this.reload();
    }
  }

  #forgetFile(): void {
    [this.picture, this.scene, this.selected, this.#wantedPlane] = [undefined, new Scene(), [], null];
    this.#file += 1;
    this.#made.clear();
    this.canvas.clear();
    this.#emit('replaced');
  }

  /** A cursor that stays in the selected element does not pull the view back. Nor does one that our own edit moved. */
  #followCursor(cursor: Spot): void {
    if (cursor.elements[0] !== this.selected[0] && !this.isBusy) void this.#loading.then(() => this.goTo(cursor));
  }

  async #load(): Promise<void> {
    const [theme, plane] = [this.host.theme(), this.#wantedPlane];
    try {
      const {
        picture,
        fault,
        problems,
        readOnly = false,
      } = await this.host.ask('frame', { plane, theme, run: this.#run });
      [this.#fault, this.problems, this.isReadOnly] = [fault, problems, readOnly];
      if (picture) this.#show(picture, theme);
    } catch (error) {
      this.#fault = error instanceof Error ? error.message : String(error);
    }
    this.#emit('frame');
    this.#followRun();
  }

  #show(picture: Picture, theme: Theme): void {
    const isOtherPlane = picture.plane !== this.picture?.plane || this.scene.figures.length === 0;
    if (picture.svg !== this.picture?.svg) this.camera.setContent(this.canvas.show(picture.svg));
    [this.picture, this.pictureTheme, this.scene] = [picture, theme, new Scene(picture.figures)];
    if (isOtherPlane) this.camera.fit();
  }

  /** Asks for the run of the selected element's finding, when either of the two is new. */
  #followRun(): void {
    const chosen = this.#isPlaying ? undefined : this.selected[0];
    const run = this.problems.find((problem) => problem.run !== null && problem.run === chosen)?.run ?? null;
    if (run === this.#run) return;
    this.#run = run;
    void this.reload();
  }

  #emit<Name extends keyof Events>(name: Name, ...details: Events[Name]): void {
    for (const listener of this.#listeners[name]) listener(...details);
  }
}
