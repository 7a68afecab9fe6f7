// VS Code keeps the arguments of an action's command only as long as the list of actions, which the action's own edit
// outdates. Whether the command then still runs is a race. A command without arguments is not kept there.
import * as vscode from 'vscode';

/** VS Code resolves each action that the pointer rests on, and no list is this long. */
const MOST_KEPT = 200;

export class ActionCommands implements vscode.Disposable {
  readonly #registered: vscode.Disposable[] = [];
  #count = 0;

  /** A command that does the same, and has no arguments. */
  withoutArguments({ title, command, arguments: given = [] }: vscode.Command): vscode.Command {
    const id = `bpmn-lsp.action.${String(this.#count++)}`;
    const run = (): Thenable<unknown> => vscode.commands.executeCommand(command, ...(given as unknown[]));
    this.#registered.push(vscode.commands.registerCommand(id, run));
    if (this.#registered.length > MOST_KEPT) this.#registered.shift()?.dispose();
    return { title, command: id };
  }

  dispose(): void {
    for (const registration of this.#registered) registration.dispose();
  }
}
