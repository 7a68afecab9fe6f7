// Builds the package into dist/: the two modules, and the JavaScript around them with its types.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SMALL_MARK } from '../js/module.js';
import { customSection } from './binary.js';
import { LEFT_OUT } from './left-out.js';
import { link } from './link.js';
import { ObjectFile } from './object-file.js';
import { MISSING, TARGET, toolchain } from './toolchain.js';

const cwd = join(import.meta.dirname, '..');
const env = toolchain();
if (!env) {
  console.error(MISSING);
  process.exit(1);
}

// The places that panics name must not tell the folders of the machine that built the module.
const flags = `--remap-path-prefix=${env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
const selection = ['--package', 'bpmn-wasm', '--crate-type', 'cdylib', '--target', TARGET, '--profile', 'wasm'];
const built = resolve(cwd, env.CARGO_TARGET_DIR ?? '../../target', TARGET, 'wasm', 'bpmn_wasm.o');
execFileSync('cargo', ['rustc', '--locked', ...selection, '--', `--emit=obj=${built}`], {
  cwd,
  env: { ...env, CARGO_ENCODED_RUSTFLAGS: flags },
  stdio: 'inherit',
});

const dist = join(cwd, 'dist');
rmSync(dist, { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], { cwd, stdio: 'inherit' });

const object = new ObjectFile(readFileSync(built));
link(object, [], join(dist, 'bpmn.wasm'), env);
link(object, LEFT_OUT, join(dist, 'bpmn-check.wasm'), env);
appendFileSync(join(dist, 'bpmn-check.wasm'), customSection(SMALL_MARK));
