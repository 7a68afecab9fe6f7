// The status item: the file's profile, why it has it, and whether its engine would deploy it.
import * as vscode from 'vscode';
import type { Previews } from './previews';
import type { Server } from './server';

interface Status {
  engine: string | null;
  reason: string;
  version: string | null;
  blockers: number;
  silenced: number;
}

export function showStatus(server: Server, previews: Previews): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('bpmn.status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'BPMN';
  const update = async (): Promise<void> => {
    const document = previews.activeDocument();
    if (!document) {
      item.hide();
      return;
    }
    const status = await server.command<Status>('bpmn.status', document).catch(() => undefined);
    if (document !== previews.activeDocument()) return;
    [item.text, item.tooltip] = describe(status);
    item.command = status ? 'workbench.actions.view.problems' : 'bpmn-lsp.showLog';
    item.backgroundColor = status?.blockers ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    item.show();
  };
  return vscode.Disposable.from(
    item,
    server.onDidStart(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.languages.onDidChangeDiagnostics(update),
  );
}

function describe(status: Status | undefined): [text: string, tooltip: string] {
  if (!status) return ['$(debug-disconnect) BPMN', 'The server does not answer'];
  if (!status.engine) return ['BPMN', `No engine, because ${status.reason}. Set "bpmn.profile" to check it for one.`];
  // The version replaces the 7 of "Camunda 7". That of a fork is Camunda's, and would mislead.
  const engine = status.engine.replace(/\d+$/, (major) => status.version ?? major);
  const why = `Checked for ${status.engine}, because ${status.reason}.`;
  if (status.blockers === 0 && status.silenced > 0) {
    const silenced = `Silenced problems that block deployment: ${status.silenced}`;
    return [`$(warning) ${engine}: would not deploy`, `${silenced}\n${why}`];
  }
  if (status.blockers === 0) return [`$(pass) ${engine}`, `No rule says that ${engine} would refuse this file\n${why}`];
  return [`$(error) ${engine}: would not deploy`, `Problems that block deployment: ${status.blockers}\n${why}`];
}
