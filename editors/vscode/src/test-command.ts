// Calls `bpmn-lsp test`, and reads its events.
import { execFile } from 'node:child_process';
import * as vscode from 'vscode';
import type { RunInFile } from './debugging';
import { profileFlags, type Server } from './server';

/** Lines count from 0. A `file` is absolute, or relative to the folder in which the command ran. */
export interface Found {
  type: 'case:found';
  file: string;
  name: string;
  line: number;
}

export interface Finished extends Omit<Found, 'type'> {
  type: 'case:finished';
  passed: boolean;
  message?: string;
  notes?: string[];
  runs?: RunInFile[];
}

export interface Covered {
  type: 'process:covered';
  file: string;
  reachedLines: number[];
  missedLines: number[];
}

export type TestEvent = Found | Finished | Covered | { type: 'run:started' | 'run:completed' };

/** A case that fails is an event like any other. Only a command that fails as a whole is thrown. */
export function callTest(
  server: Server,
  folder: vscode.WorkspaceFolder,
  flags: string[],
  cancellation?: vscode.CancellationToken,
): Promise<{ events: TestEvent[]; warnings: string }> {
  return new Promise((resolve, reject) => {
    const options = { cwd: folder.uri.fsPath, maxBuffer: 2 ** 28 };
    const args = ['test', '--format=json', ...profileFlags(), ...flags];
    const child = execFile(server.binary(), args, options, (error, stdout, stderr) => {
      subscription?.dispose();
      const lines = stdout.split('\n').filter(Boolean);
      if (error && error.code !== 1) reject(new Error(stderr.trim() || error.message));
      else resolve({ events: lines.map((line) => JSON.parse(line) as TestEvent), warnings: stderr });
    });
    const subscription = cancellation?.onCancellationRequested(() => child.kill());
  });
}
