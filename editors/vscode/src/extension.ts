// The extension starts the server, shows its pictures and passes gestures back. What it knows of BPMN is its file names.
import * as vscode from 'vscode';
import { compareWithHead, exportPicture, layOut, newDiagram, renameLabel } from './commands';
import { Previews } from './previews';
import { Server } from './server';
import { showStatus } from './status';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.extensionUri);
  const previews = new Previews(server, context.extensionUri);
  const onDocument = (command: (server: Server, document: vscode.TextDocument) => unknown) => (): unknown => {
    const document = previews.activeDocument();
    if (!document) throw new Error('Open a BPMN file as text first.');
    return command(server, document);
  };
  const commands: Record<string, () => unknown> = {
    preview: onDocument((_, document) => previews.open(document)),
    new: () => newDiagram(server, previews),
    toggleLock: () => previews.active()?.toggleLock(),
    layout: onDocument(layOut),
    export: onDocument(exportPicture),
    renameLabel: onDocument(renameLabel),
    compareWithHead: onDocument((_, document) => compareWithHead(server, document, context.extensionUri)),
    restart: () => server.restart(),
    showLog: () => server.showLog(),
  };
  for (const [name, run] of Object.entries(commands)) {
    context.subscriptions.push(vscode.commands.registerCommand(`bpmn-lsp.${name}`, () => reportingErrors(run)));
  }
  context.subscriptions.push(server, previews, showStatus(server, previews));
  await server.restart();
}

async function reportingErrors(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void vscode.window.showErrorMessage(asPlainText(error instanceof Error ? error.message : String(error)));
  }
}

/** A notification turns `[text](command:…)` into a link, and a message may quote a file's text. */
function asPlainText(message: string): string {
  return message.replaceAll('](', '] (');
}
