// Links modules from the one object file that Rust has compiled and optimised, which takes a second for each.
//
// The linker keeps only what it reaches from the exports. So when a function such as `decode_to_utf8_raw` is emptied, the
// code and the tables that only it used are gone too, and all that is left is the same as in the whole module.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import type { ObjectFile, WasmFunction } from './object-file.js';
import { TARGET } from './toolchain.js';

/** Twice what a thread of the binary has. */
const STACK_SIZE = 4 << 20;
const EXPORTS = ['input', 'call', 'output_address', 'output_length'];
/** No locals, `unreachable`, `end`. */
const TRAP = Buffer.of(0x00, 0x00, 0x0b);
/** rustc knows where its linker and its built-in functions are, and it needs a crate to call them for. */
const EMPTY_CRATE = '#![no_std] #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }';

/** Writes the module to `path`. The functions in `leftOut` only trap. */
export function link(object: ObjectFile, leftOut: string[], path: string, env: NodeJS.ProcessEnv): void {
  const input = `${path}.o`;
  writeFileSync(input, object.write(emptied(object.functions, leftOut).toSorted(bySignatureAndSymbol)));
  const exports = EXPORTS.map((name) => `--export=${name}`);
  const linking = [input, `-zstack-size=${STACK_SIZE}`, '--compress-relocations', '--strip-all', ...exports];
  const flags = ['--crate-type=cdylib', `--target=${TARGET}`, '-O', ...linking.map((flag) => `-Clink-arg=${flag}`)];
  execFileSync('rustc', ['-', '-o', path, ...flags], {
    env,
    input: EMPTY_CRATE,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  rmSync(input);
}

function emptied(functions: WasmFunction[], paths: string[]): WasmFunction[] {
  const patterns = paths.map((path) => {
    const pattern = patternOf(path);
    // Another version of Rust may inline it. The module is then larger, but still right.
    if (!functions.some(({ symbols }) => symbols.some((symbol) => pattern.test(symbol))))
      console.warn(`warning: there is no function \`${path}\` to leave out of the small module`);
    return pattern;
  });
  const isLeftOut = (symbol: string): boolean => patterns.some((pattern) => pattern.test(symbol));
  return functions.map((it) => (it.symbols.every(isLeftOut) ? { ...it, code: TRAP, relocations: [] } : it));
}

/**
 * Fits both of Rust's ways to spell a symbol, in which a name follows its length, a `.` or a `$`. `a::B::c` is
 * `_ZN1a1B1c17h<hash>E` in the older one, and `_RNvMCs<hash>_1aNtB2_1B1c` in the newer.
 */
function patternOf(path: string): RegExp {
  const names = path.split('::');
  const last = names.pop() ?? '';
  if (last === '*') return new RegExp(names.map((name) => `${name.length}${name}`).join(''));
  const start = names.map((name) => `(?:${name.length}|[.$])${name}(?![a-z_]).*`).join('');
  return new RegExp(`${start}${last.length}${last}(?:17h\\w{17}|B\\w{0,3}_|Cs\\w+)?$`);
}

/** This puts the copies of a generic function side by side, where gzip sees how alike they are. It saves 8%. */
function bySignatureAndSymbol(one: WasmFunction, other: WasmFunction): number {
  const [[first = ''], [second = '']] = [one.symbols, other.symbols];
  return one.type - other.type || Number(first > second) - Number(first < second);
}
