// The page of a webview: the preview's bundle, and nothing else.
import * as vscode from 'vscode';

/** With `difference`, the page compares two versions. It goes in as data that cannot end its element. */
export function fillPanel(panel: vscode.WebviewPanel, extensionUri: vscode.Uri, difference?: unknown): void {
  const { webview } = panel;
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'preview');
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; img-src data:`;
  const data = difference === undefined ? '' : JSON.stringify(difference).replaceAll('<', '\\u003c');
  panel.iconPath = vscode.Uri.joinPath(extensionUri, 'images', 'file.svg');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset('preview.css')}">
    <script type="application/json" id="difference">${data}</script>
  </head>
  <body><script nonce="${nonce}" src="${asset('preview.js')}"></script></body>
</html>`;
}
