// The extension starts the server, shows its pictures and passes gestures back. What it knows of BPMN is its file names.
import * as vscode from 'vscode';
import { compareWithHead, exportPicture, layOut, newDiagram, renameLabel } from './commands';
import { askForAnswer, debugDocument, registerDebugger } from './debugging';
import { asPlainText } from './documents';
import { Previews } from './previews';
import { Server } from './server';
import { showStatus } from './status';
import { TestRuns } from './test-runs';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.extensionUri);
  const previews = new Previews(server, context.extensionUri);
  const tests = new TestRuns(server, previews);
  const onDocument = (command: (server: Server, document: vscode.TextDocument) => unknown) => (): unknown => {
    const document = previews.activeDocument();
    if (!document) throw new Error('Open a BPMN file as text first.');
    return command(server, document);
  };
  const commands: Record<string, (item?: vscode.TestItem) => unknown> = {
    preview: onDocument((_, document) => previews.open(document)),
    new: () => newDiagram(server, previews),
    toggleLock: () => previews.active()?.toggleLock(),
    layout: onDocument(layOut),
    export: onDocument(exportPicture),
    renameLabel: onDocument(renameLabel),
    compareWithHead: onDocument((_, document) => compareWithHead(server, document, context.extensionUri)),
    debug: onDocument((_, document) => debugDocument(document)),
    answer: () => askForAnswer(),
    showFailure: (item) => tests.showFailure(item),
    restart: () => server.restart(),
    showLog: () => server.showLog(),
  };
  for (const [name, run] of Object.entries(commands)) {
    context.subscriptions.push(
      vscode.commands.registerCommand(`bpmn-lsp.${name}`, (item?: vscode.TestItem) => reportingErrors(() => run(item))),
    );
  }
  context.subscriptions.push(server, previews, showStatus(server, previews), registerDebugger(server, previews), tests);
  await server.restart();
}

async function reportingErrors(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void vscode.window.showErrorMessage(asPlainText(error instanceof Error ? error.message : String(error)));
  }
}
