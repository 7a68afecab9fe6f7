// The commands of the palette. Each asks the user for what it needs, and leaves the work to the server.
import * as vscode from 'vscode';
import { fileName, visibleEditorOf } from './documents';
import type { Server } from './server';

const TARGETS = [
  { label: 'Plain BPMN', description: 'for documentation, or another engine', flags: [] },
  { label: 'Camunda 7', description: 'also CIB seven and Operaton', flags: ['--target', 'camunda7'] },
  { label: 'Camunda 8', description: 'Zeebe', flags: ['--target', 'camunda8'] },
];

/** The part of the built-in git extension's API that is needed here. */
interface GitExtension {
  getAPI(version: 1): { getRepository(uri: vscode.Uri): { show(ref: string, path: string): Promise<string> } | null };
}

export async function newDiagram(server: Server): Promise<void> {
  const target = await vscode.window.showQuickPick(TARGETS, { title: 'New BPMN diagram' });
  const name = target && (await vscode.window.showInputBox({ title: 'Name of the process', value: 'Order' }));
  if (!target || !name) return;
  const content = await server.run('new', '-', `--name=${name}`, ...target.flags);
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'bpmn', content }));
}

export async function layOut(server: Server, document: vscode.TextDocument): Promise<void> {
  await server.command('bpmn.layout', document);
}

export async function exportPicture(server: Server, document: vscode.TextDocument): Promise<void> {
  const suggestion = document.uri.with({ path: document.uri.path.replace(/\.bpmn[^/]*$/, '.svg') });
  const target = await vscode.window.showSaveDialog({
    defaultUri: document.isUntitled ? undefined : suggestion,
    filters: { 'SVG or PNG': ['svg', 'png'] },
  });
  if (!target) return;
  const options = target.path.toLowerCase().endsWith('.png')
    ? { format: 'png', scale: 2, maxSize: 8000 }
    : { maxSize: 0 };
  const { svg, png } = await server.command<{ svg?: string; png?: string }>('bpmn.render', document, options);
  await vscode.workspace.fs.writeFile(target, png ? Buffer.from(png, 'base64') : Buffer.from(svg ?? ''));
}

export async function renameLabel(server: Server, document: vscode.TextDocument): Promise<void> {
  const editor = visibleEditorOf(document);
  const located = editor && (await server.locateCursor(editor));
  const id = located?.elements[0];
  if (!located || id === undefined) throw new Error('Put the cursor in a node, flow, lane or pool first.');
  // The input box has one line, so a label's line breaks show as they would in a string.
  const label = await vscode.window.showInputBox({
    title: `Label of ${id}`,
    value: located.label.replaceAll('\n', '\\n'),
  });
  if (label === undefined) return;
  const values = { [located.labelKey]: label.replaceAll('\\n', '\n') };
  await server.command('bpmn.apply', document, { ops: [{ op: 'set', id, values }] });
}

export async function compareWithHead(server: Server, document: vscode.TextDocument): Promise<void> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const repository = git?.getAPI(1).getRepository(document.uri);
  const old = await repository?.show('HEAD', document.uri.fsPath).catch(() => undefined);
  if (old === undefined) throw new Error(`${fileName(document)} is not in a git commit yet.`);
  const isLight = [vscode.ColorThemeKind.Light, vscode.ColorThemeKind.HighContrastLight].includes(
    vscode.window.activeColorTheme.kind,
  );
  const { svg } = await server.command<{ svg: string }>('bpmn.diff', document, {
    old,
    theme: isLight ? 'light' : 'dark',
  });
  const title = `${fileName(document)}: HEAD and now`;
  const panel = vscode.window.createWebviewPanel('bpmn.comparison', title, vscode.ViewColumn.Beside, {});
  // As an image, the picture can run nothing.
  panel.webview.html = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:">
<img alt="Both versions, with halos on what changed" src="data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}">`;
}
