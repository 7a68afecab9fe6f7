// The commands of the palette. Each asks the user for what it needs, and leaves the work to the server.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Difference } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import { fileName, visibleEditorOf } from './documents';
import { fillPanel } from './page';
import type { Previews } from './previews';
import type { Server } from './server';

const TARGETS = [
  { label: 'Plain BPMN', description: 'for documentation, or another engine', flags: [] },
  { label: 'Camunda 7', description: 'also CIB seven and Operaton', flags: ['--target', 'camunda7'] },
  { label: 'Camunda 8', description: 'Zeebe', flags: ['--target', 'camunda8'] },
  { label: 'Flowable', description: 'with flowable: names', flags: ['--target', 'flowable'] },
];

/** The part of the built-in git extension's API that is needed here. */
interface GitExtension {
  getAPI(version: 1): { getRepository(uri: vscode.Uri): { show(ref: string, path: string): Promise<string> } | null };
}

export async function newDiagram(server: Server, previews: Previews): Promise<void> {
  const target = await vscode.window.showQuickPick(TARGETS, { title: 'New BPMN diagram' });
  const name = target && (await vscode.window.showInputBox({ title: 'Name of the process', value: 'Order' }));
  if (!target || !name) return;
  const content = await server.run('new', '-', `--name=${name}`, ...target.flags);
  const path = await placeFor(name);
  if (!path) return;
  // An untitled document with a path is saved under that path, and not under its first line.
  const document = await vscode.workspace.openTextDocument(path.with({ scheme: 'untitled' }));
  const editor = await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
  await editor.edit((text) => text.insert(new vscode.Position(0, 0), content));
  previews.open(document, false);
}

/** A free file name for a process, in the workspace. Without one, the user says where. */
async function placeFor(process: string): Promise<vscode.Uri | undefined> {
  const stem =
    process
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'process';
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!folder) return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(`${homedir()}/${stem}.bpmn`) });
  for (let number = 1; ; number += 1) {
    const uri = vscode.Uri.joinPath(folder, number === 1 ? `${stem}.bpmn` : `${stem}-${number}.bpmn`);
    if (!existsSync(uri.fsPath) && !vscode.workspace.textDocuments.some((open) => open.uri.path === uri.path))
      return uri;
  }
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

export async function compareWithHead(
  server: Server,
  document: vscode.TextDocument,
  extensionUri: vscode.Uri,
): Promise<void> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const repository = git?.getAPI(1).getRepository(document.uri);
  const old = await repository?.show('HEAD', document.uri.fsPath).catch(() => undefined);
  if (old === undefined) throw new Error(`${fileName(document)} is not in a git commit yet.`);
  const isLight = [vscode.ColorThemeKind.Light, vscode.ColorThemeKind.HighContrastLight].includes(
    vscode.window.activeColorTheme.kind,
  );
  const options = { old, theme: isLight ? 'light' : 'dark', maxSize: 0 };
  const difference = await server.command<Difference>('bpmn.diff', document, options);
  const title = `${fileName(document)}: HEAD and now`;
  const panel = vscode.window.createWebviewPanel('bpmn.comparison', title, vscode.ViewColumn.Beside);
  fillPanel(panel, extensionUri, difference);
}
