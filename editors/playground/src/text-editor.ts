// The text, in CodeMirror. It speaks in the package's lines and columns.
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from '@codemirror/commands';
import { xml } from '@codemirror/lang-xml';
import { foldGutter, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Text } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Diagnostic, Position, Range, TextEdit } from 'bpmn-lsp-wasm';

export interface EditorListener {
  changed(): void;
  moved(): void;
  fix(diagnostic: Diagnostic, title: string): void;
}

const LINE_END = /\r\n?|\n/g;

const SYNTAX = HighlightStyle.define([
  { tag: tags.tagName, color: 'var(--tag)' },
  { tag: tags.attributeName, color: 'var(--attribute)' },
  { tag: tags.attributeValue, color: 'var(--value)' },
  { tag: [tags.angleBracket, tags.comment, tags.processingInstruction], color: 'var(--faint)' },
]);

export class TextEditor {
  readonly #view: EditorView;
  /** The file's one kind of line end, which the editor shows as LF. Null if it has several: then each CR stays. */
  #lineEnd: string | null = '\n';
  #cache: { doc: Text; text: string; lineStarts: number[] } | undefined;

  constructor(
    parent: HTMLElement,
    private readonly listener: EditorListener,
  ) {
    this.#view = new EditorView({ parent, state: this.#stateOf('') });
  }

  get text(): string {
    return this.#read().text;
  }

  /** The text with the file's own line ends. */
  get fileText(): string {
    return this.text.replaceAll('\n', this.#lineEnd ?? '\n');
  }

  get hasFocus(): boolean {
    return this.#view.hasFocus;
  }

  get cursor(): Position {
    const [{ head }, { lineStarts }] = [this.#view.state.selection.main, this.#read()];
    const line = lineStarts.findLastIndex((start) => start <= head);
    return { line, character: head - (lineStarts[line] ?? 0) };
  }

  /** Starts anew, so that undo cannot lead into another file. */
  open(text: string): void {
    const [first = '\n', ...others] = new Set(text.match(LINE_END));
    this.#lineEnd = others.length > 0 ? null : first;
    this.#view.setState(this.#stateOf(text));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Makes one step of undo. */
  apply(edits: TextEdit[]): void {
    const changes = edits.map(({ range, newText }) => ({ ...this.#offsets(range), insert: newText }));
    this.#view.dispatch({ changes, userEvent: 'fix', annotations: isolateHistory.of('full') });
  }

  step(direction: 'undo' | 'redo'): void {
    ({ undo, redo })[direction](this.#view);
  }

  select(range: Range): void {
    const { from, to } = this.#offsets(range);
    this.#view.dispatch({ selection: { anchor: to, head: from } });
    const { scrollDOM } = this.#view;
    // On a narrow screen, the editor's own scrolling would move the whole page away from the picture.
    if (this.hasFocus) this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { y: 'center' }) });
    else scrollDOM.scrollTop = this.#view.lineBlockAt(from).top - scrollDOM.clientHeight / 2;
  }

  focus(): void {
    this.#view.focus();
  }

  underline(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.map((diagnostic) => ({
      ...this.#offsets(diagnostic.range),
      severity: diagnostic.severity,
      message: diagnostic.message,
      source: diagnostic.code,
      actions: diagnostic.fixes.map((name) => ({ name, apply: () => this.listener.fix(diagnostic, name) })),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  #offsets({ start, end }: Range): { from: number; to: number } {
    const { text, lineStarts } = this.#read();
    const offset = ({ line, character }: Position): number =>
      Math.min((lineStarts[line] ?? Infinity) + character, text.length);
    return { from: offset(start), to: offset(end) };
  }

  /** The package ends a line at a lone CR too, so the editor's own lines cannot be used. */
  #read(): { text: string; lineStarts: number[] } {
    const { doc } = this.#view.state;
    if (this.#cache?.doc !== doc) {
      const text = doc.toString();
      const lineStarts = [0, ...Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length)];
      this.#cache = { doc, text, lineStarts };
    }
    return this.#cache;
  }

  #stateOf(doc: string): EditorState {
    const extensions = [
      this.#lineEnd === null ? [EditorState.lineSeparator.of('\n'), highlightSpecialChars()] : [],
      lineNumbers(),
      foldGutter(),
      highlightActiveLine(),
      history(),
      xml(),
      syntaxHighlighting(SYNTAX),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ 'aria-label': 'BPMN XML' }),
      // A dropped file is opened by the page, not pasted.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) => {
        if (docChanged) this.listener.changed();
        else if (selectionSet) this.listener.moved();
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}
