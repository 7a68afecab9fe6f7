// VS Code ties an action's command to the list of actions. Once a newer list replaces that, it drops a command that
// arrives with the resolved action, and the arguments of any other, yet still applies the edit. So each action gets a
// command without arguments when it is listed, which later runs the one that resolving gave.
import * as vscode from 'vscode';

/** The ids are reused in turn. No list is nearly this long, nor still open after this many further actions. */
const IDS = 1000;

export class ActionCommands implements vscode.Disposable {
  readonly #registered: vscode.Disposable[] = [];
  readonly #resolved = new Map<string, vscode.Command | undefined>();
  #count = 0;

  /** Gives an action that is yet to be resolved its command without arguments. */
  prepare(action: vscode.CodeAction | vscode.Command): void {
    if (!(action instanceof vscode.CodeAction) || action.edit || action.command) return;
    const id = `bpmn-lsp.action.${String(this.#count++ % IDS)}`;
    if (!this.#resolved.has(id)) this.#registered.push(vscode.commands.registerCommand(id, () => this.#run(id)));
    this.#resolved.set(id, undefined);
    action.command = { title: action.title, command: id };
  }

  /** Has the command of a prepared action run that of its resolved form. */
  complete({ command: prepared }: vscode.CodeAction, resolved: vscode.CodeAction): void {
    if (!prepared || !this.#resolved.has(prepared.command)) return;
    this.#resolved.set(prepared.command, resolved.command?.command === prepared.command ? undefined : resolved.command);
    resolved.command = prepared;
  }

  async #run(id: string): Promise<void> {
    const command = this.#resolved.get(id);
    if (command) await vscode.commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
  }

  dispose(): void {
    for (const registration of this.#registered) registration.dispose();
  }
}
