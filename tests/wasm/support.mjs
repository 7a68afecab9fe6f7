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
  writeFileSync(join(project, 'index.html'), '<!doctype html>');
  npm(project, 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  return (installed = { project, dist: join(project, 'node_modules', 'bpmn-lsp-wasm', 'dist') });
}

export const importInstalled = (name) => import(pathToFileURL(join(install().dist, name)));

/** Calls a function of the package in a page that is served from the project. A refusal is `{ error }`, as with the commands. */
export function callIn(page, name, ...args) {
  return page.evaluate(
    async ([name, args]) => {
      const bpmn = await import('/node_modules/bpmn-lsp-wasm/dist/index.js');
      return bpmn[name](...args).catch((error) => ({ error: JSON.parse(JSON.stringify(error)) }));
    },
    [name, args.map((arg) => (Buffer.isBuffer(arg) ? new Uint8Array(arg) : arg))],
  );
}

export const [SMALL, WHOLE] = ['bpmn-check.wasm', 'bpmn.wasm'];

/** The names of the modules that a page and its workers ask for from now on. */
export function modulesOf(page) {
  const names = [];
  page.on('request', (request) => names.push(...(request.url().match(/[\w-]+\.wasm$/) ?? [])));
  return names;
}

/** Serves a folder on loopback. */
export async function serve(servedir) {
  const server = await context({ logLevel: 'silent' });
  const { port } = await server.serve({ servedir, host: '127.0.0.1', port: 0 });
  return { url: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
}
