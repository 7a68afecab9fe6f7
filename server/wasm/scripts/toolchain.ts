// Finds a Rust that can build for WebAssembly.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';

export const TARGET = 'wasm32-unknown-unknown';

export const MISSING = `Rust has no ${TARGET}: run \`rustup target add ${TARGET}\`, or put the bin folder of a Rust that has it in BPMN_WASM_RUST`;

/** The environment to run Cargo in, if there is one. */
export function toolchain(): NodeJS.ProcessEnv | undefined {
  const folder = process.env.BPMN_WASM_RUST;
  const env = folder ? { ...process.env, PATH: [folder, process.env.PATH].join(delimiter) } : process.env;
  const { status, stdout } = spawnSync('rustc', ['--print', 'target-libdir', '--target', TARGET], { env });
  return status === 0 && existsSync(stdout.toString().trim()) ? env : undefined;
}
