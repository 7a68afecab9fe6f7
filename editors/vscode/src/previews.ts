// Which preview shows which file. As with Markdown, a preview follows the active file unless it is locked.
import type { ShownRun, Snapshot } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import { isBpmn } from './documents';
import { fillPanel } from './page';
import { type Kept, Preview } from './preview';
import type { Server } from './server';

const VIEW_TYPE = 'bpmn.preview';

export class Previews implements vscode.Disposable {
  readonly #all = new Set<Preview>();
  readonly #runs = new Map<string, ShownRun>();
  readonly #subscriptions: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {
    const changed = (uri: vscode.Uri): void =>
      this.#each((preview) => preview.shows(uri) && preview.post({ type: 'changed' }));
    this.#subscriptions = [
      vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document.uri)),
      // Settings and other files change the badges too.
      vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(changed)),
      server.onDidStart(() => this.#each((preview) => preview.post({ type: 'changed' }))),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.#each((it) => it.sendCursor(textEditor))),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.#follow(editor.document)),
      vscode.workspace.onDidRenameFiles(({ files }) =>
        files.forEach(({ oldUri, newUri }) => this.#renamed(oldUri, newUri)),
      ),
      vscode.workspace.onDidSaveTextDocument((document) => this.#saved(document)),
      vscode.workspace.onDidCloseTextDocument(({ uri, isUntitled }) =>
        this.#each((it) => isUntitled && it.shows(uri) && it.panel.dispose()),
      ),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, kept: Kept | undefined) => {
          if (kept) this.#adopt(panel, vscode.Uri.parse(kept.uri), kept.isLocked);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    ];
  }

  /** The preview that has the focus. */
  active(): Preview | undefined {
    return [...this.#all].find(({ panel }) => panel.active);
  }

  /** The BPMN file that the user works on, as text or in its picture. */
  activeDocument(): vscode.TextDocument | undefined {
    const [text, preview] = [vscode.window.activeTextEditor?.document, this.active()];
    return text && isBpmn(text) ? text : vscode.workspace.textDocuments.find(({ uri }) => preview?.shows(uri));
  }

  open({ uri }: vscode.TextDocument, preserveFocus = true): void {
    const existing = [...this.#all].find((preview) => preview.shows(uri)) ?? [...this.#all].find((it) => !it.isLocked);
    if (existing) {
      existing.turnTo(uri, false);
      existing.panel.reveal(undefined, preserveFocus);
      return;
    }
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus };
    this.#adopt(vscode.window.createWebviewPanel(VIEW_TYPE, '', place, { retainContextWhenHidden: true }), uri, false);
  }

  /** Shows a run, read-only, in the file's preview: now, or once one is opened. Without a snapshot it is taken away. */
  showRun(uri: vscode.Uri, snapshot: Snapshot | undefined, caption?: string): void {
    if (snapshot) this.#runs.set(uri.toString(), { snapshot, caption });
    else this.#runs.delete(uri.toString());
    this.#each((preview) => preview.shows(uri) && preview.sendRun());
  }

  /** The panels stay, for VS Code to restore. */
  dispose(): void {
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  #adopt(panel: vscode.WebviewPanel, uri: vscode.Uri, isLocked: boolean): void {
    const preview = new Preview(this.server, panel, uri, isLocked, this.#runs);
    this.#all.add(preview);
    panel.onDidDispose(() => this.#all.delete(preview));
    fillPanel(panel, this.extensionUri);
  }

  #follow(document: vscode.TextDocument): void {
    const isShown = [...this.#all].some((preview) => preview.shows(document.uri) && preview.panel.visible);
    if (isBpmn(document) && !isShown) this.#each((preview) => preview.isLocked || preview.turnTo(document.uri, false));
  }

  /** `from` is a file, or a folder around it. */
  #renamed(from: vscode.Uri, to: vscode.Uri): void {
    this.#each((preview) => {
      const { scheme, path } = preview.uri;
      const isWithin = scheme === from.scheme && `${path}/`.startsWith(`${from.path}/`);
      if (isWithin) preview.turnTo(to.with({ path: to.path + path.slice(from.path.length) }), true);
    });
  }

  /** The first save of an untitled document makes another document, which has its path or its text. */
  #saved(saved: vscode.TextDocument): void {
    const isOrigin = (document: vscode.TextDocument): boolean =>
      document.isUntitled && (document.uri.path === saved.uri.path || document.getText() === saved.getText());
    const origin = vscode.workspace.textDocuments.find(isOrigin);
    this.#each((preview) => origin && preview.shows(origin.uri) && preview.turnTo(saved.uri, true));
  }

  #each(visit: (preview: Preview) => unknown): void {
    for (const preview of [...this.#all]) visit(preview);
  }
}
