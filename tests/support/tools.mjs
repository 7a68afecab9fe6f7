// Finds the built server and the outside programs that tests drive.
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..', '..');

const suffix = process.platform === 'win32' ? '.exe' : '';

export const server = process.env.BPMN_LSP ?? join(root, 'target', 'debug', `bpmn-lsp${suffix}`);

const INSTALL = {
  nvim: 'Neovim 0.11 or newer, such as `nvim` from conda-forge',
  hx: 'Helix, such as `helix` from conda-forge',
  'code-server': '`code-server` from conda-forge',
  chromium: "Debian's `chromium`",
};

/** The path of a program: that in a variable such as `BPMN_CODE_SERVER`, else the one on the PATH. */
export function find(program) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program + suffix));
  return process.env[variableOf(program)] ?? onPath.find(existsSync);
}

/** The options of a test that needs these programs. Without one it is skipped, and says why; in CI it fails. */
export function needs(...programs) {
  const missing = programs.find((program) => !find(program));
  if (!missing) return {};
  const reason = `${missing} is missing: install ${INSTALL[missing]}, and put it on the PATH or in ${variableOf(missing)}`;
  if (process.env.CI && process.platform === 'linux') throw new Error(reason);
  return { skip: reason };
}

export const fixture = (name) => readFileSync(join(root, 'fixtures', name), 'utf8');

/** A new folder, which is removed when the process ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bpmn-lsp-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Calls `probe` until it gives something, and returns that. The limit only turns a hang into a failure. */
export async function until(what, probe) {
  for (const start = Date.now(); Date.now() - start < 90_000;) {
    const found = await probe();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`waited in vain until ${what}`);
}

const variableOf = (program) => `BPMN_${program.toUpperCase().replace('-', '_')}`;
