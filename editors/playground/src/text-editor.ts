// The text, in CodeMirror. It speaks in the package's lines and columns.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { xml } from '@codemirror/lang-xml';
import { foldGutter, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Diagnostic, Position, Range, TextEdit } from 'bpmn-lsp-wasm';

export interface EditorListener {
  changed(): void;
  moved(): void;
  fix(diagnostic: Diagnostic, title: string): void;
}

const SYNTAX = HighlightStyle.define([
  { tag: tags.tagName, color: 'var(--tag)' },
  { tag: tags.attributeName, color: 'var(--attribute)' },
  { tag: tags.attributeValue, color: 'var(--value)' },
  { tag: [tags.angleBracket, tags.comment, tags.processingInstruction], color: 'var(--faint)' },
]);

export class TextEditor {
  readonly #view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly listener: EditorListener,
  ) {
    this.#view = new EditorView({ parent, state: this.#stateOf('') });
  }

  /** Its lines end in LF, whatever the file has. */
  get text(): string {
    return this.#view.state.doc.toString();
  }

  get cursor(): Position {
    const { doc, selection } = this.#view.state;
    const line = doc.lineAt(selection.main.head);
    return { line: line.number - 1, character: selection.main.head - line.from };
  }

  /** Starts anew, so that undo cannot lead into another file. */
  open(text: string): void {
    this.#view.setState(this.#stateOf(text));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  apply(edits: TextEdit[]): void {
    const changes = edits.map(({ range, newText }) => ({ ...this.#offsets(range), insert: newText }));
    this.#view.dispatch({ changes, userEvent: 'fix' });
    this.#view.focus();
  }

  select(range: Range): void {
    const { from, to } = this.#offsets(range);
    const effects = EditorView.scrollIntoView(from, { y: 'center' });
    this.#view.dispatch({ selection: { anchor: to, head: from }, effects });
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
    const { doc } = this.#view.state;
    const offset = (position: Position): number => {
      const line = doc.line(Math.min(position.line + 1, doc.lines));
      return Math.min(line.from + position.character, line.to);
    };
    return { from: offset(start), to: offset(end) };
  }

  #stateOf(doc: string): EditorState {
    const extensions = [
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
