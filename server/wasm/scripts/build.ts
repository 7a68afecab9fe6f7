// Builds the package into dist/: the module, and the JavaScript around it with its types.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { MISSING, TARGET, toolchain } from './toolchain.js';

/** Twice what a thread of the binary has. */
const STACK_SIZE = 4 << 20;

const cwd = join(import.meta.dirname, '..');
const env = toolchain();
if (!env) {
  console.error(MISSING);
  process.exit(1);
}

// The places that panics name must not tell the folders of the machine that built the module.
const flags = `--remap-path-prefix=${env.CARGO_HOME ?? join(homedir(), '.cargo')}=cargo`;
const selection = ['--package', 'bpmn-wasm', '--crate-type', 'cdylib', '--target', TARGET, '--profile', 'wasm'];
const linking = [
  `-Clink-arg=-zstack-size=${STACK_SIZE}`,
  '-Clink-arg=--compress-relocations',
  '-Clink-arg=--strip-all',
];
execFileSync('cargo', ['rustc', '--locked', ...selection, '--', ...linking], {
  cwd,
  env: { ...env, CARGO_ENCODED_RUSTFLAGS: flags },
  stdio: 'inherit',
});

rmSync(join(cwd, 'dist'), { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], { cwd, stdio: 'inherit' });
const built = resolve(cwd, env.CARGO_TARGET_DIR ?? '../../target', TARGET, 'wasm', 'bpmn_wasm.wasm');
cpSync(built, join(cwd, 'dist', 'bpmn.wasm'));
