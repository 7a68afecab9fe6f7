// Ties the text, its problems and its picture together. All that is known of BPMN comes from the package.
import {
  BpmnError,
  check,
  type Diagnostic,
  type Edited,
  fix,
  fixAll,
  layout,
  render,
  type Settings,
} from 'bpmn-lsp-wasm';
import { locate } from 'bpmn-lsp-wasm/editor';
import { onSystemThemeChange, Preview, systemTheme } from 'bpmn-preview';
import { html } from 'bpmn-preview/dom';
import type { Theme } from 'bpmn-preview/protocol';
import { type Example, EXAMPLES } from './examples';
import { download, onFile, type OpenFile, read, save } from './files';
import { PreviewHost } from './preview-host';
import { ProblemList } from './problem-list';
import { TextEditor } from './text-editor';
import { toolbar } from './toolbar';

/** In milliseconds: keys that come faster than this cost one check. */
const TYPING_PAUSE = 80;

export class Playground {
  readonly #name = html('h2', { class: 'name' });
  readonly #text = html('div', { class: 'text' });
  readonly #picture = html('div', { class: 'picture-pane' });
  readonly #notice = html('p', { class: 'notice', role: 'status' });
  readonly #editor = new TextEditor(this.#text, {
    changed: () => this.#refreshSoon(),
    moved: () => this.#attempt(() => this.#followCursor()),
    fix: (diagnostic, title) => this.#fix(diagnostic, title),
  });
  readonly #problems = new ProblemList({
    jump: ({ range }) => this.#editor.select(range),
    fix: (diagnostic, title) => this.#fix(diagnostic, title),
  });
  readonly #host = new PreviewHost({
    text: () => this.#editor.text,
    settings: () => this.#settings,
    theme: () => this.#theme,
    select: (range) => this.#editor.select(range),
    edit: (change) => this.#edit(change),
  });

  #file: OpenFile = { name: '', text: '' };
  /** The editor's text when it was last opened or downloaded. */
  #savedText = '';
  #settings: Settings = {};
  #theme: Theme = systemTheme();
  #timer: number | undefined;

  constructor(parent: HTMLElement) {
    const source = html('div', { class: 'source' }, this.#name, this.#text, this.#problems.element);
    parent.append(this.#toolbar(), html('div', { class: 'panes' }, source, this.#picture), this.#notice);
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
      fixAll: () => this.#attempt(() => this.#edit(fixAll, 'No safe fix is left. The others are in the list.')),
      layOut: () => this.#attempt(() => this.#edit(layout, 'It is laid out already.')),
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
    // A new preview fits the new picture, and forgets the old one.
    this.#picture.replaceChildren();
    new Preview(this.#picture, this.#host);
    await this.#check();
  }

  async #save(): Promise<void> {
    const { text } = this.#editor;
    await save(this.#file, text);
    this.#savedText = text;
  }

  async #saveSvg(): Promise<void> {
    const { svg } = await render(this.#editor.text, { maxSize: 0 });
    download(`${this.#file.name.replace(/\.[^.]*$/, '')}.svg`, svg);
  }

  #fix(diagnostic: Diagnostic, title: string): void {
    this.#attempt(() => this.#edit((text, settings) => fix(text, diagnostic, { ...settings, title })));
  }

  async #edit(change: (text: string, settings: Settings) => Promise<Edited>, ifNothing = ''): Promise<void> {
    const { text } = this.#editor;
    const { edits } = await change(text, this.#settings);
    if (edits.length === 0) this.#say(ifNothing);
    else if (text === this.#editor.text) this.#editor.apply(edits);
  }

  #refreshSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.#timer = undefined;
      this.#host.tell({ type: 'changed' });
      this.#attempt(() => this.#check().then(() => this.#followCursor()));
    }, TYPING_PAUSE);
  }

  async #check(): Promise<void> {
    const { text } = this.#editor;
    const checked = await check(text, this.#settings);
    if (text !== this.#editor.text) return;
    this.#editor.underline(checked.diagnostics);
    this.#problems.show(checked);
  }

  async #followCursor(): Promise<void> {
    // The refresh that is due will do it.
    if (this.#timer !== undefined) return;
    const cursor = await locate(this.#editor.text, { position: this.#editor.cursor }, this.#settings);
    this.#host.tell({ type: 'cursor', cursor });
  }

  #setTheme(theme: Theme): void {
    this.#theme = document.documentElement.dataset.theme = theme;
    this.#host.tell({ type: 'changed' });
  }

  #attempt(work: () => Promise<unknown>): void {
    work().catch((error: unknown) =>
      this.#say(error instanceof BpmnError ? [error.message, error.hint].filter(Boolean).join('. ') : String(error)),
    );
  }

  /** Each notice is a new element, so that its fading starts anew. */
  #say(message: string): void {
    this.#notice.replaceChildren(...(message ? [html('span', {}, message)] : []));
  }
}
