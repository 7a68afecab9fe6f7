// Starts `bpmn-lsp debug`, shows its run in the picture, and offers the answers to what the run waits for.
import { dirname } from 'node:path';
import type { Snapshot } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import { asPlainText } from './documents';
import type { Previews } from './previews';
import { profileFlags, type Server } from './server';

export const DEBUGGER = 'bpmn';

/** The body of the event `bpmn/run`, and an item of a failed case's `runs`. */
export interface RunInFile {
  path: string;
  snapshot: Snapshot | null;
}

/** An item of the response to `bpmn/answers`. */
interface Answer {
  label: string;
  detail: string;
  command: string;
  isTemplate: boolean;
}

export function registerDebugger(server: Server, previews: Previews): vscode.Disposable {
  const shown = new Map<string, Set<string>>();
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(DEBUGGER, {
      resolveDebugConfiguration: (_, configuration) => withProgram(configuration, previews),
      resolveDebugConfigurationWithSubstitutedVariables: (_, configuration) => withCursorLine(configuration),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory(DEBUGGER, {
      createDebugAdapterDescriptor: ({ workspaceFolder, configuration }) => {
        const folder =
          workspaceFolder ?? vscode.workspace.getWorkspaceFolder(vscode.Uri.file(programOf(configuration)));
        const cwd = folder?.uri.fsPath ?? dirname(programOf(configuration));
        return new vscode.DebugAdapterExecutable(server.binary(), ['debug', ...profileFlags()], { cwd });
      },
    }),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type !== DEBUGGER) return;
      if (event === 'bpmn/waiting') askForAnswer(session).catch(() => undefined);
      if (event !== 'bpmn/run') return;
      const { path, snapshot } = body as RunInFile;
      shown.set(session.id, (shown.get(session.id) ?? new Set<string>()).add(path));
      previews.showRun(vscode.Uri.file(path), snapshot ?? undefined, 'Debugger');
    }),
    // The adapter takes its runs away itself, unless it is killed.
    vscode.debug.onDidTerminateDebugSession(({ id }) => {
      for (const path of shown.get(id) ?? []) previews.showRun(vscode.Uri.file(path), undefined);
      shown.delete(id);
    }),
    vscode.languages.registerEvaluatableExpressionProvider({ language: 'bpmn' }, { provideEvaluatableExpression }),
  );
}

/** Starts to debug a file, and stops at its first node. */
export async function debugDocument(document: vscode.TextDocument): Promise<void> {
  const folder = vscode.workspace.getWorkspaceFolder(document.uri);
  await vscode.debug.startDebugging(folder, {
    type: DEBUGGER,
    request: 'launch',
    name: 'Debug BPMN',
    stopOnEntry: true,
  });
}

/** Lets the user pick what happens next, and sends it as a command of the console. */
export async function askForAnswer(session = vscode.debug.activeDebugSession): Promise<void> {
  if (session?.type !== DEBUGGER) throw new Error('No BPMN process is being debugged.');
  const { answers } = (await session.customRequest('bpmn/answers')) as { answers: Answer[] };
  if (answers.length === 0) throw new Error('The process waits for nothing here.');
  const items = answers.map((answer) => ({ ...answer, description: answer.command }));
  const ended = new vscode.CancellationTokenSource();
  const subscription = vscode.debug.onDidTerminateDebugSession(({ id }) => id === session.id && ended.cancel());
  try {
    const options = { title: 'The process waits', placeHolder: 'What happens next?', matchOnDescription: true };
    const answer = await vscode.window.showQuickPick(items, options, ended.token);
    if (answer) await send(session, answer, ended.token);
  } finally {
    subscription.dispose();
  }
}

/** A command that is refused comes back to be edited, with the reason. */
async function send(session: vscode.DebugSession, answer: Answer, ended: vscode.CancellationToken): Promise<void> {
  const edit = (value: string, prompt: string): Thenable<string | undefined> => {
    const start = value.includes('{') ? value.indexOf('{') + 1 : value.lastIndexOf(' ') + 1;
    const valueSelection: [number, number] = [start, value.length - (value.endsWith('}') ? 1 : 0)];
    const options = { title: answer.label, value, valueSelection, prompt: asPlainText(prompt), ignoreFocusOut: true };
    return vscode.window.showInputBox(options, ended);
  };
  let expression = answer.isTemplate ? await edit(answer.command, answer.detail) : answer.command;
  while (expression !== undefined) {
    try {
      await session.customRequest('evaluate', { expression, context: 'repl' });
      return;
    } catch (error) {
      expression = await edit(expression, error instanceof Error ? error.message : String(error));
    }
  }
}

/** F5 without a `launch.json` gives an empty configuration. */
function withProgram(configuration: vscode.DebugConfiguration, previews: Previews): vscode.DebugConfiguration {
  if (configuration.program !== undefined) return configuration;
  const document = previews.activeDocument() ?? vscode.window.activeTextEditor?.document;
  if (!document) throw new Error('Open the BPMN file or the test file to debug.');
  if (document.isUntitled) throw new Error('Save the file before you debug it.');
  const name = configuration.name || 'Debug BPMN';
  return { ...configuration, type: DEBUGGER, request: 'launch', name, program: document.uri.fsPath };
}

/** In a test file, the case at the cursor is meant unless another is named. */
function withCursorLine(configuration: vscode.DebugConfiguration): vscode.DebugConfiguration {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.fsPath !== programOf(configuration)) return configuration;
  return { line: editor.selection.active.line + 1, ...configuration };
}

function programOf({ program }: vscode.DebugConfiguration): string {
  return String(program);
}

/** A path such as `order.total`, up to the word under the pointer. VS Code's own guess takes the XML's quotes along. */
function provideEvaluatableExpression(
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.EvaluatableExpression | undefined {
  const word = document.getWordRangeAtPosition(position, /[\p{L}_][\p{L}\p{N}_]*/u);
  const path = document.getWordRangeAtPosition(position, /[\p{L}_][\p{L}\p{N}_.]*/u);
  return word && path && new vscode.EvaluatableExpression(new vscode.Range(path.start, word.end));
}
