// Builds the package once, and installs it outside the checkout as a user would.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { context } from 'esbuild';
import { tsImport } from 'tsx/esm/api';
import { root, scratchFolder } from '../support/tools.mjs';

export const source = join(root, 'server', 'wasm');

const { MISSING, toolchain } = await tsImport('../../server/wasm/scripts/toolchain.ts', import.meta.url);

/** As `needs`, for Rust's WebAssembly target. */
export function needsToolchain() {
  if (toolchain()) return {};
  if (process.env.CI && process.platform === 'linux') throw new Error(MISSING);
  return { skip: MISSING };
}

export function npm(cwd, ...args) {
  return execFileSync('npm', args, { cwd, stdio: 'pipe', shell: process.platform === 'win32' });
}

let installed;

/** A new project with the package in it, and the package's `dist` there. */
export function install() {
  if (installed) return installed;
  const project = scratchFolder();
  npm(source, 'pack', '--pack-destination', project);
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  npm(project, 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  return (installed = { project, dist: join(project, 'node_modules', 'bpmn-lsp-wasm', 'dist') });
}

export const importInstalled = (name) => import(pathToFileURL(join(install().dist, name)));

/** Serves a folder on loopback. */
export async function serve(servedir) {
  const server = await context({ logLevel: 'silent' });
  const { port } = await server.serve({ servedir, host: '127.0.0.1', port: 0 });
  return { url: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}
