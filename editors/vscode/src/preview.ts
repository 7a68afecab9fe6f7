// One preview: a webview whose requests go to the server, or to the editor of its file.
import type { EditorCommand, FromWebview, Request, ShownRun, ToWebview } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import type { WorkspaceEdit } from 'vscode-languageclient/node';
import { fileName, visibleEditorOf } from './documents';
import type { Located, Server } from './server';

/** What a preview is restored from after the window is reloaded. */
export interface Kept {
  uri: string;
  isLocked: boolean;
}

const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

export class Preview {
  #isUndoing = false;

  constructor(
    private readonly server: Server,
    readonly panel: vscode.WebviewPanel,
    public uri: vscode.Uri,
    /** A preview that is not locked follows the active BPMN file. */
    public isLocked: boolean,
    /** The runs to show, by the URI of their file. */
    private readonly runs: ReadonlyMap<string, ShownRun>,
  ) {
    panel.webview.onDidReceiveMessage(({ serial, request, state }: FromWebview) =>
      this.#answer(request, state as Kept | undefined).then(
        (result) => this.post({ type: 'answer', serial, result }),
        (error: unknown) => this.post({ type: 'answer', serial, error: (error as Error).message }),
      ),
    );
    this.#describe();
  }

  shows(uri: vscode.Uri): boolean {
    return uri.toString() === this.uri.toString();
  }

  /** With `isSameFile`, the file only has a new name, and the picture stays as it is. */
  turnTo(uri: vscode.Uri, isSameFile: boolean): void {
    if (this.shows(uri)) return;
    this.uri = uri;
    this.#describe();
    this.post({ type: isSameFile ? 'changed' : 'replaced' });
    this.sendRun();
  }

  sendRun(): void {
    this.post({ type: 'run', run: this.runs.get(this.uri.toString()) ?? null });
  }

  toggleLock(): void {
    this.isLocked = !this.isLocked;
    this.#describe();
  }

  /** While the user works in the picture, the text's cursor has no say. */
  async sendCursor(editor: vscode.TextEditor | undefined): Promise<void> {
    const leads = (): boolean => !this.panel.active && !this.#isUndoing;
    if (!editor || !this.shows(editor.document.uri) || !leads()) return;
    // While the server restarts there is no answer, and the halo just stays where it is.
    const cursor = await this.server.locateCursor(editor).catch(() => undefined);
    if (cursor && leads()) this.post({ type: 'cursor', cursor });
  }

  post(message: ToWebview): void {
    void this.panel.webview.postMessage(message);
  }

  #describe(): void {
    this.panel.title = `${this.isLocked ? '[Preview]' : 'Preview'} ${fileName(this)}`;
    this.post({ type: 'keep', state: { uri: this.uri.toString(), isLocked: this.isLocked } satisfies Kept });
  }

  /** A click on another file ends the typing of a name, which is still meant for the file that the page showed. */
  async #answer(request: Request, kept: Kept | undefined): Promise<unknown> {
    const uri = kept && request.type !== 'frame' ? vscode.Uri.parse(kept.uri) : this.uri;
    const document = await vscode.workspace.openTextDocument(uri);
    if (request.type === 'reveal') return this.#reveal(document, request.id, request.focus);
    if (request.type === 'editor') return this.#command(document, request.command);
    const { version } = document;
    const answer = await this.server.command<{ edit?: WorkspaceEdit | null }>('bpmn.previewRequest', document, request);
    if (answer.edit && (document.version !== version || !(await this.server.apply(answer.edit))))
      throw new Error('The text changed meanwhile, so nothing was done. Try again.');
    if (request.type === 'frame') {
      // A page that is still loading hears nothing, and this one has just shown that it listens.
      this.#describe();
      if (!kept) this.sendRun();
      void this.sendCursor(visibleEditorOf(document));
    }
    return answer;
  }

  async #reveal(document: vscode.TextDocument, id: string, focus: boolean): Promise<null> {
    const { range } = await this.server.command<Located>('bpmn.locate', document, { id });
    const editor = range && (focus ? await this.#showText(document, false) : visibleEditorOf(document));
    if (!range || !editor) return null;
    const place = new vscode.Position(range.start.line, range.start.character);
    editor.selection = new vscode.Selection(place, place);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    return null;
  }

  /**
   * VS Code undoes only in the editor that has the focus. The three steps go as one command, so that the keyboard is
   * not in the text for the time of a round trip to the extension.
   */
  async #command(document: vscode.TextDocument, command: EditorCommand): Promise<null> {
    if (command === 'save') return document.save().then(() => null);
    const { viewColumn } = await this.#showText(document, true);
    const focus = (column = 1): string => `workbench.action.focus${GROUPS[column - 1] ?? 'Last'}EditorGroup`;
    this.#isUndoing = true;
    const commands = [focus(viewColumn), command, focus(this.panel.viewColumn)];
    await Promise.resolve(vscode.commands.executeCommand('runCommands', { commands })).finally(
      () => (this.#isUndoing = false),
    );
    return null;
  }

  /** Shows the text where it does not cover the picture. */
  #showText(document: vscode.TextDocument, preserveFocus: boolean): Thenable<vscode.TextEditor> {
    const other = this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    const viewColumn = visibleEditorOf(document)?.viewColumn ?? other;
    return vscode.window.showTextDocument(document, { viewColumn, preserveFocus, preview: false });
  }
}
