// Runs, debugs and measures the cases of the Test Explorer, and shows a failed one in the picture.
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { DEBUGGER, type RunInFile } from './debugging';
import type { Previews } from './previews';
import type { Server } from './server';
import { callTest, type Covered, type Finished, type TestEvent } from './test-command';
import { caseIds, TestTree } from './test-tree';

const { Run, Debug, Coverage } = vscode.TestRunProfileKind;

export class TestRuns implements vscode.Disposable {
  readonly #tree: TestTree;
  readonly #failures = new WeakMap<vscode.TestItem, RunInFile[]>();
  readonly #details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();
  /** The failed case that the pictures show. */
  #shown: RunInFile[] = [];

  constructor(
    private readonly server: Server,
    private readonly previews: Previews,
  ) {
    this.#tree = new TestTree(server);
    const profile = (label: string, kind: vscode.TestRunProfileKind): vscode.TestRunProfile =>
      this.#tree.controller.createRunProfile(label, kind, (request, cancellation) => this.#run(request, cancellation));
    profile('Run', Run);
    profile('Debug', Debug);
    profile('Coverage', Coverage).loadDetailedCoverage = (_, file) => Promise.resolve(this.#details.get(file) ?? []);
  }

  /** Opens the picture of the process that a failed case has started. */
  async showFailure(item?: vscode.TestItem): Promise<void> {
    const [first] = (item && this.#failures.get(item)) ?? [];
    if (!first) throw new Error('Only a case that has failed in a process has a run to show.');
    this.#show(item);
    this.previews.open(await vscode.workspace.openTextDocument(first.path));
  }

  dispose(): void {
    this.#tree.dispose();
  }

  async #run(request: vscode.TestRunRequest, cancellation: vscode.CancellationToken): Promise<void> {
    // The editor has just saved the files, which may have renamed or moved a case.
    await this.#tree.refresh();
    const cases = this.#casesOf(request);
    const run = this.#tree.controller.createTestRun(request);
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      const own = cases.filter(({ uri }) => uri && vscode.workspace.getWorkspaceFolder(uri)?.index === folder.index);
      if (own.length === 0 || cancellation.isCancellationRequested) continue;
      const events = await this.#play(run, folder, own, cancellation);
      if (request.profile?.kind === Coverage) this.#addCoverage(run, folder, events);
    }
    const isDebugged = request.profile?.kind === Debug;
    this.#show(isDebugged ? undefined : cases.find((item) => this.#failures.has(item)));
    // The verdict is that of the case as it is written, whatever the user then changes in the debugger.
    for (const item of isDebugged ? cases : []) {
      if (cancellation.isCancellationRequested || !(await debugCase(item, run))) break;
    }
    run.end();
  }

  #casesOf({ include, exclude = [] }: vscode.TestRunRequest): vscode.TestItem[] {
    const isAmong = (item: vscode.TestItem, list: readonly vscode.TestItem[]): boolean =>
      list.some((other) => other === item || other === item.parent);
    const all = [...this.#tree.controller.items].flatMap(([, file]) => [...file.children].map(([, item]) => item));
    return all.filter((item) => (!include || isAmong(item, include)) && !isAmong(item, exclude));
  }

  async #play(
    run: vscode.TestRun,
    folder: vscode.WorkspaceFolder,
    cases: vscode.TestItem[],
    cancellation: vscode.CancellationToken,
  ): Promise<TestEvent[]> {
    const files = [...new Set(cases.flatMap(({ parent }) => parent ?? []))];
    const areWhole = files.reduce((count, file) => count + file.children.size, 0) === cases.length;
    const names = areWhole ? [] : cases.map((item) => `--case=${this.#tree.nameOf(item)}`);
    for (const item of cases) {
      this.#failures.delete(item);
      run.started(item);
    }
    try {
      const flags = ['--snapshots', ...names, ...files.map(({ id }) => id)];
      const { events, warnings } = await callTest(this.server, folder, flags, cancellation);
      run.appendOutput(forTerminal(warnings));
      const wanted = new Set(cases);
      for (const file of files) {
        const results = events.filter((it): it is Finished => it.type === 'case:finished' && it.file === file.id);
        for (const [index, id] of caseIds(results).entries()) {
          const [item, result] = [file.children.get(id), results[index]];
          if (item && result && wanted.has(item)) this.#report(run, item, result);
        }
      }
      return events;
    } catch (error) {
      const message = new vscode.TestMessage(error instanceof Error ? error.message : String(error));
      for (const item of cases) {
        if (cancellation.isCancellationRequested) run.skipped(item);
        else run.errored(item, message);
      }
      return [];
    }
  }

  #report(run: vscode.TestRun, item: vscode.TestItem, result: Finished): void {
    const { passed, message = '', line, notes = [], runs } = result;
    const lines = [`${passed ? 'ok  ' : 'FAIL'} ${item.label}`, ...notes.map((note) => `     note: ${note}`)];
    run.appendOutput(forTerminal(`${lines.join('\n')}\n`), undefined, item);
    if (runs) this.#failures.set(item, runs);
    const failure = new vscode.TestMessage(message);
    if (item.uri) failure.location = new vscode.Location(item.uri, new vscode.Position(line, 0));
    if (passed) run.passed(item);
    else run.failed(item, failure);
  }

  /** Each node and flow counts as a statement, on the line of its start tag. */
  #addCoverage(run: vscode.TestRun, folder: vscode.WorkspaceFolder, events: TestEvent[]): void {
    const processes = events.filter((event): event is Covered => event.type === 'process:covered');
    const statements = (lines: number[], isReached: boolean): vscode.StatementCoverage[] =>
      lines.map((line) => new vscode.StatementCoverage(isReached, new vscode.Position(line, 0)));
    for (const file of new Set(processes.map(({ file }) => file))) {
      const details = processes
        .filter((process) => process.file === file)
        .flatMap((process) => [...statements(process.reachedLines, true), ...statements(process.missedLines, false)]);
      const coverage = vscode.FileCoverage.fromDetails(vscode.Uri.file(resolve(folder.uri.fsPath, file)), details);
      this.#details.set(coverage, details);
      run.addCoverage(coverage);
    }
  }

  #show(item: vscode.TestItem | undefined): void {
    for (const { path } of this.#shown) this.previews.showRun(vscode.Uri.file(path), undefined);
    this.#shown = (item && this.#failures.get(item)) ?? [];
    for (const { path, snapshot } of this.#shown) {
      this.previews.showRun(vscode.Uri.file(path), snapshot ?? undefined, `Failed: ${item?.label}`);
    }
  }
}

/** Tells whether the case was played to its end. If the user stops it, the later ones are not started. */
async function debugCase({ uri, range, label }: vscode.TestItem, run: vscode.TestRun): Promise<boolean> {
  if (!uri || !range) return true;
  const configuration = {
    type: DEBUGGER,
    request: 'launch',
    name: label,
    program: uri.fsPath,
    line: range.start.line + 1,
  };
  const isOwn = ({ type, name }: vscode.DebugSession): boolean => type === DEBUGGER && name === label;
  const subscriptions: vscode.Disposable[] = [];
  let hasExited = false;
  const ended = new Promise<void>((resolve) => {
    subscriptions.push(
      vscode.debug.onDidTerminateDebugSession((session) => isOwn(session) && resolve()),
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOwn(session))
          subscriptions.push(run.token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
      }),
      vscode.debug.registerDebugAdapterTrackerFactory(DEBUGGER, {
        createDebugAdapterTracker: (session) => ({
          onDidSendMessage: ({ event }: { event?: string }) => (hasExited ||= isOwn(session) && event === 'exited'),
        }),
      }),
    );
  });
  try {
    if (await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configuration)) await ended;
    return hasExited;
  } finally {
    for (const subscription of subscriptions) subscription.dispose();
  }
}

/** The output is a terminal, which would obey control characters in a name. */
function forTerminal(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => (character === '\n' ? '\r\n' : ' '));
}
