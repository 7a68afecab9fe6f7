// The live previews: a webview for each document, whose requests go to the server.
import type { FromWebview, Request, ToWebview } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import { fileName, visibleEditorOf } from './documents';
import type { Located, Server } from './server';

export class Previews implements vscode.Disposable {
  readonly #panels = new Map<vscode.TextDocument, vscode.WebviewPanel>();
  readonly #subscriptions: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {
    const changed = (document: vscode.TextDocument): void => this.#post(document, { type: 'changed' });
    this.#subscriptions = [
      vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document)),
      vscode.workspace.onDidCloseTextDocument((document) => void this.#panels.get(document)?.dispose()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#sendCursor(textEditor)),
      // Settings and other files change the badges too.
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        const names = new Set(uris.map(String));
        [...this.#panels.keys()].filter(({ uri }) => names.has(String(uri))).forEach(changed);
      }),
      server.onDidStart(() => [...this.#panels.keys()].forEach(changed)),
    ];
  }

  /** The document whose preview has the focus. */
  activeDocument(): vscode.TextDocument | undefined {
    return [...this.#panels].find(([, panel]) => panel.active)?.[0];
  }

  open(document: vscode.TextDocument): void {
    const existing = this.#panels.get(document);
    if (existing) {
      existing.reveal(undefined, true);
      return;
    }
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'preview');
    const panel = vscode.window.createWebviewPanel(
      'bpmn.preview',
      `Preview ${fileName(document)}`,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, retainContextWhenHidden: true, localResourceRoots: [assets] },
    );
    this.#panels.set(document, panel);
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'images', 'file.svg');
    panel.onDidDispose(() => this.#panels.delete(document));
    panel.webview.onDidReceiveMessage(({ serial, request }: FromWebview) =>
      this.#answer(document, request).then(
        (result) => this.#post(document, { type: 'answer', serial, result }),
        (error: unknown) => this.#post(document, { type: 'answer', serial, error: (error as Error).message }),
      ),
    );
    panel.webview.html = page(panel.webview, assets);
  }

  dispose(): void {
    for (const disposable of [...this.#subscriptions, ...this.#panels.values()]) disposable.dispose();
  }

  async #answer(document: vscode.TextDocument, request: Request): Promise<unknown> {
    // The text comes forward for an action too, so that the next Undo takes it back.
    if (request.type === 'reveal' || request.type === 'run') await this.#reveal(document, request.id);
    if (request.type === 'reveal') return null;
    const answer = await this.server.command('bpmn.previewRequest', document, request);
    if (request.type === 'frame') void this.#sendCursor(visibleEditorOf(document));
    return answer;
  }

  async #reveal(document: vscode.TextDocument, id: string): Promise<void> {
    const { range } = await this.server.command<Located>('bpmn.locate', document, { id });
    if (!range) return;
    const place = new vscode.Position(range.start.line, range.start.character);
    const viewColumn = visibleEditorOf(document)?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(document, { viewColumn, selection: new vscode.Range(place, place) });
  }

  async #sendCursor(editor: vscode.TextEditor | undefined): Promise<void> {
    if (!editor || !this.#panels.has(editor.document)) return;
    // While the server restarts there is no answer, and the halo just stays where it is.
    const cursor = await this.server.locateCursor(editor).catch(() => undefined);
    if (cursor) this.#post(editor.document, { type: 'cursor', cursor });
  }

  #post(document: vscode.TextDocument, message: ToWebview): void {
    void this.#panels.get(document)?.webview.postMessage(message);
  }
}

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset('preview.css')}">
  </head>
  <body><script nonce="${nonce}" src="${asset('preview.js')}"></script></body>
</html>`;
}
