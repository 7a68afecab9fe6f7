// The test files and their cases in the Test Explorer, kept up with the disk.
import { basename, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Server } from './server';
import { callTest, type Found } from './test-command';

/** A checkout or a build changes many files at once. */
const QUIET_MILLISECONDS = 300;

export class TestTree implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController('bpmn', 'BPMN');
  /** The names as the files have them. A label may differ. */
  readonly #names = new WeakMap<vscode.TestItem, string>();
  readonly #subscriptions: vscode.Disposable[];
  #timer: NodeJS.Timeout | undefined;
  #refreshing: Promise<void> = Promise.resolve();

  constructor(private readonly server: Server) {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*.json');
    // Nothing is reported of the files in a folder that is deleted or moved.
    const removals = vscode.workspace.createFileSystemWatcher('**', true, true);
    const soon = (uri?: vscode.Uri): void => {
      if (uri?.path.includes('/node_modules/')) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.refresh(), QUIET_MILLISECONDS);
    };
    const holdsTests = ({ path }: vscode.Uri): boolean =>
      [...this.controller.items].some(([, file]) => `${file.uri?.path}/`.startsWith(`${path}/`));
    this.controller.refreshHandler = () => this.refresh();
    this.#subscriptions = [
      this.controller,
      watcher,
      removals,
      watcher.onDidCreate(soon),
      watcher.onDidChange(soon),
      removals.onDidDelete((uri) => holdsTests(uri) && soon()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => soon()),
      server.onDidStart(() => soon()),
    ];
  }

  /** One search follows another, so that an older one never has the last word. */
  refresh(): Promise<void> {
    clearTimeout(this.#timer);
    return (this.#refreshing = this.#refreshing.then(() => this.#search()));
  }

  nameOf(item: vscode.TestItem): string {
    return this.#names.get(item) ?? item.label;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  async #search(): Promise<void> {
    const [files, faults] = [new Map<string, Found[]>(), [] as vscode.TestItem[]];
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      try {
        const own = new Map<string, Found[]>();
        for (const event of (await callTest(this.server, folder, ['--list'])).events) {
          if (event.type !== 'case:found') continue;
          const path = resolve(folder.uri.fsPath, event.file);
          own.set(path, [...(own.get(path) ?? []), event]);
        }
        // One folder of a workspace may lie in another.
        own.forEach((cases, path) => files.set(path, cases));
      } catch (error) {
        const fault = this.controller.createTestItem(`fault:${folder.index}`, folder.name);
        fault.error = error instanceof Error ? error.message : String(error);
        faults.push(fault);
      }
    }
    const names = [...files.keys()].map((path) => basename(path));
    const labelOf = (path: string): string =>
      names.filter((name) => name === basename(path)).length > 1
        ? vscode.workspace.asRelativePath(path)
        : basename(path);
    const items = [...files].map(([path, cases]) => this.#fileItem(path, labelOf(path), cases));
    this.controller.items.replace([...items, ...faults]);
    await vscode.commands.executeCommand('setContext', 'bpmn.hasTests', files.size > 0);
  }

  /** Items that exist are kept, with their results. */
  #fileItem(path: string, label: string, cases: Found[]): vscode.TestItem {
    const uri = vscode.Uri.file(path);
    const file = this.controller.items.get(path) ?? this.controller.createTestItem(path, label, uri);
    file.label = label;
    const ids = caseIds(cases);
    const caseItem = ({ name, line }: Found, index: number): vscode.TestItem => {
      const id = ids[index] ?? name;
      const item = file.children.get(id) ?? this.controller.createTestItem(id, name || `Case ${index + 1}`, uri);
      item.range = new vscode.Range(line, 0, line, 0);
      this.#names.set(item, name);
      return item;
    };
    file.children.replace(cases.map(caseItem));
    return file;
  }
}

/** The ids of one file's cases. Those with the same name are told apart by their order. */
export function caseIds(cases: { name: string }[]): string[] {
  const counts = new Map<string, number>();
  return cases.map(({ name }) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return JSON.stringify([name, counts.get(name)]);
  });
}
