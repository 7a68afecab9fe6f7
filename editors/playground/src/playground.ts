// Ties the text, its problems and its picture together. All that is known of BPMN comes from the package.
import type { Diagnostic, Edited, Settings, TextEdit } from 'bpmn-lsp-wasm';
import { onSystemThemeChange, Preview, systemTheme } from 'bpmn-preview';
import { html } from 'bpmn-preview/dom';
import type { Theme } from 'bpmn-preview/protocol';
import { engine } from './engine';
import { type Example, EXAMPLES } from './examples';
import { download, onFile, type OpenFile, read, save } from './files';
import { PreviewHost } from './preview-host';
import { ProblemList } from './problem-list';
import { TextEditor } from './text-editor';
import { introduction, toolbar } from './toolbar';

/** In milliseconds: keys that come faster than this cost one check. */
const TYPING_PAUSE = 80;

export class Playground {
  readonly #name = html('h2', { class: 'name' });
  readonly #text = html('div', { class: 'text' });
  readonly #loading = html('p', { class: 'loading', role: 'status' }, 'Loading the picture…');
  readonly #picture = html('div', { class: 'picture-pane' }, this.#loading);
  readonly #notice = html('p', { class: 'notice', role: 'status' });
  readonly #editor = new TextEditor(this.#text, {
    changed: () => this.#refreshSoon(),
    moved: () => this.#attempt(() => this.#followCursor()),
    fix: (diagnostic, title) => this.#fix(diagnostic, title),
  });
  readonly #problems = new ProblemList({
    jump: ({ range }) => {
      this.#editor.focus();
      this.#editor.select(range);
    },
    fix: (diagnostic, title) => this.#fix(diagnostic, title),
  });
  readonly #host = new PreviewHost({
    text: () => this.#editor.text,
    settings: () => this.#settings,
    theme: () => this.#theme,
    drawn: () => this.#loading.remove(),
    select: (range, focus) => {
      if (focus) this.#editor.focus();
      this.#editor.select(range);
    },
    edit: (change) => this.#edit(change),
    command: async (command) => (command === 'save' ? this.#save() : this.#editor.step(command)),
    saveTest: (text) => this.#download('test.json', text),
  });

  #file: OpenFile = { name: '', text: '' };
  /** The editor's text when it was last opened or downloaded. */
  #savedText = '';
  #settings: Settings = {};
  #theme: Theme = systemTheme();
  #timer: number | undefined;
  #refreshing = Promise.resolve();
  #preview: Preview | undefined;

  constructor(parent: HTMLElement) {
    const source = html('div', { class: 'source' }, this.#name, this.#text, this.#problems.element);
    parent.append(
      this.#toolbar(),
      introduction(),
      html('div', { class: 'panes' }, source, this.#picture),
      this.#notice,
    );
    this.#setTheme(this.#theme);
    onSystemThemeChange(() => this.#setTheme(systemTheme()));
    addEventListener('beforeunload', (event) => {
      if (this.#editor.text !== this.#savedText) event.preventDefault();
    });
    this.#openExample(EXAMPLES[0]);
  }

  #toolbar(): HTMLElement {
    return toolbar({
      openExample: (example) => this.#openExample(example),
      chooseProfile: (profile) => {
        this.#settings = { profile };
        this.#refreshSoon();
      },
      fixAll: () => this.#editText(engine.fixAll, 'No safe fix is left. The others are in the list.'),
      layOut: () => this.#editText(engine.layout, 'It is laid out already.'),
      open: onFile((file) => this.#attempt(async () => this.#open(await read(file)))),
      save: () => this.#attempt(() => this.#save()),
      saveSvg: () => this.#attempt(() => this.#saveSvg()),
      switchTheme: () => this.#setTheme(this.#theme === 'light' ? 'dark' : 'light'),
    });
  }

  #openExample(example: Example): void {
    this.#attempt(async () => this.#open({ name: example.name, text: await example.text() }));
  }

  async #open(file: OpenFile): Promise<void> {
    if (this.#editor.text !== this.#savedText && !confirm(`Drop your changes to ${this.#file.name}?`)) return;
    this.#editor.open(file.text);
    [this.#file, this.#savedText, this.#name.textContent] = [file, this.#editor.text, file.name];
    this.#host.tell({ type: 'replaced' });
    // The picture needs the whole module. It is asked for after the first check, whose small module thus arrives sooner.
    await this.#check().finally(() => (this.#preview ??= new Preview(this.#picture, this.#host)));
  }

  async #save(): Promise<void> {
    const { text, fileText } = this.#editor;
    await save(this.#file, fileText);
    this.#savedText = text;
  }

  async #saveSvg(): Promise<void> {
    const { picture, fault } = await engine.frame(this.#editor.text, { plane: this.#preview?.plane });
    if (!picture) throw new Error(fault ?? '');
    this.#download('svg', picture.svg);
  }

  /** Gives the name, which is the file's with another ending. */
  #download(ending: string, content: string): string {
    const name = `${this.#file.name.replace(/\.[^.]*$/, '')}.${ending}`;
    download(name, content);
    return name;
  }

  #fix(diagnostic: Diagnostic, title: string): void {
    this.#editText((text, settings) => engine.fix(text, diagnostic, { ...settings, title }));
  }

  /** An edit that was asked for outside the picture, so that the keyboard goes to the text. */
  #editText(change: (text: string, settings: Settings) => Promise<Edited>, ifNothing = ''): void {
    this.#attempt(async () => {
      const { edits } = await this.#edit(change);
      if (edits.length === 0) this.#say(ifNothing);
      else this.#editor.focus();
    });
  }

  async #edit<Result extends { edits: TextEdit[] }>(
    change: (text: string, settings: Settings) => Promise<Result>,
  ): Promise<Result> {
    const { text } = this.#editor;
    const result = await change(text, this.#settings);
    if (text !== this.#editor.text) throw new Error('The text changed meanwhile, so nothing was done. Try again.');
    if (result.edits.length > 0) this.#editor.apply(result.edits);
    return result;
  }

  /** A refresh waits for the one before it, so that the keys typed meanwhile cost one more, however many they are. */
  #refreshSoon(): void {
    clearTimeout(this.#timer);
    const refresh = async (): Promise<void> => {
      if (this.#timer !== timer) return;
      this.#timer = undefined;
      this.#host.tell({ type: 'changed' });
      await this.#check();
      await this.#followCursor();
    };
    const start = (): void => {
      const refreshing = this.#refreshing.then(refresh);
      this.#refreshing = refreshing.catch(() => undefined);
      this.#attempt(() => refreshing);
    };
    const timer = (this.#timer = window.setTimeout(start, TYPING_PAUSE));
  }

  async #check(): Promise<void> {
    const { text } = this.#editor;
    const checked = await engine.check(text, this.#settings);
    if (text !== this.#editor.text) return;
    this.#editor.underline(checked.diagnostics);
    this.#problems.show(checked);
  }

  async #followCursor(): Promise<void> {
    // The refresh that is due will do it. While the user works in the picture, the cursor has no say.
    if (this.#timer !== undefined || !this.#editor.hasFocus) return;
    const cursor = await engine.locate(this.#editor.text, { position: this.#editor.cursor }, this.#settings);
    if (this.#editor.hasFocus as boolean) this.#host.tell({ type: 'cursor', cursor });
  }

  #setTheme(theme: Theme): void {
    this.#theme = document.documentElement.dataset.theme = theme;
    this.#host.tell({ type: 'changed' });
  }

  #attempt(work: () => Promise<unknown>): void {
    work().catch((error: unknown) => this.#say(error instanceof Error ? error.message : String(error)));
  }

  /** Each notice is a new element, so that its fading starts anew. */
  #say(message: string): void {
    this.#notice.replaceChildren(...(message ? [html('span', {}, message)] : []));
  }
}
