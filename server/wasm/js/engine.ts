// Loads the module, and passes calls in and out. The other side is `src/exports.rs`.
import { BpmnError, type ErrorDetails } from './error.js';
import type { ModuleSource, Settings, Source } from './options.js';
import { hear, type Verdict, type Wanted } from './validators.js';

interface Exports {
  memory: WebAssembly.Memory;
  input(length: number, isString: boolean): number;
  call(): void;
  output_address(index: number): number;
  output_length(index: number): number;
}

type Reply = { result: object } | { error: ErrorDetails } | { validate: Wanted[] };

/** Memory never shrinks, so an instance that a huge file has grown is let go. */
const MOST_MEMORY = 256 << 20;

let compiled: Promise<WebAssembly.Module> | undefined;
let instance: Exports | undefined;

/**
 * Loads the module now, or from another place than `bpmn.wasm` beside this script.
 * Without it, the first call of any function loads the module.
 */
export async function load(source: ModuleSource = { url: new URL('./bpmn.wasm', import.meta.url) }): Promise<void> {
  const loading = compile(source).catch((cause: unknown) => {
    // The next call tries again.
    if (compiled === loading) compiled = undefined;
    const message = `The WebAssembly module cannot be loaded: ${String(cause)}`;
    throw new BpmnError({ code: 'E_LOAD', message, hint: 'Tell `load` where bpmn.wasm is' }, { cause });
  });
  [compiled, instance] = [loading, undefined];
  await loading;
}

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if ('module' in source) return source.module;
  if ('bytes' in source) return WebAssembly.compile(source.bytes as BufferSource);
  const url = typeof source.url === 'string' ? source.url : source.url.href;
  // An import of `node:fs` would trouble bundlers that build for browsers.
  if (url.startsWith('file:') && 'process' in globalThis)
    return WebAssembly.compile(await process.getBuiltinModule('node:fs/promises').readFile(new URL(url)));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answers ${response.status}`);
  const isStreamable = response.headers.get('content-type') === 'application/wasm';
  return isStreamable ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** Calls a function of the module, again with the validators' verdicts for as long as it asks for some. */
export async function call<Result>(name: string, sources: Source[], options: object = {}): Promise<Result> {
  const { validators, bpmnlintrc, templates }: Settings = options;
  const files = sources.map(snapshot);
  const plain = {
    ...options,
    bpmnlintrc: typeof bpmnlintrc === 'object' ? JSON.stringify(bpmnlintrc) : bpmnlintrc,
    templates: templates?.map((file) => (typeof file === 'string' ? file : JSON.stringify(file, null, 2))),
    validators: validators?.map((validator) => validator.name),
  };
  for (let verdicts: Verdict[] | undefined; ;) {
    const inputs = [name, JSON.stringify({ ...plain, verdicts }), ...files];
    while (!instance) await instantiate();
    const [reply, bytes] = exchange(instance, inputs);
    if ('error' in reply) throw new BpmnError(reply.error);
    if ('result' in reply) return (bytes ? { ...reply.result, bytes } : reply.result) as Result;
    verdicts = [...(verdicts ?? []), ...(await hear(validators ?? [], reply.validate))];
  }
}

/** The caller may reuse its buffer while the call waits. */
function snapshot(source: unknown): Source {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  const hint = 'Of a result, give `text` or `bytes`; of an ArrayBuffer, `new Uint8Array(buffer)`';
  throw new BpmnError({ code: 'E_USAGE', message: 'A file is a string or a Uint8Array', hint });
}

async function instantiate(): Promise<void> {
  if (!compiled) return load();
  const { exports } = await WebAssembly.instantiate(await compiled);
  instance ??= exports as unknown as Exports;
}

function exchange(exports: Exports, inputs: Source[]): [Reply, Uint8Array | undefined] {
  try {
    for (const input of inputs) {
      const bytes = typeof input === 'string' ? new TextEncoder().encode(input) : input;
      const address = exports.input(bytes.length, typeof input === 'string') >>> 0;
      new Uint8Array(exports.memory.buffer).set(bytes, address);
    }
    exports.call();
  } catch (cause) {
    // Nothing unwinds in the module, so its state is lost. The next call gets a new instance.
    instance = undefined;
    const message = `bpmn-lsp crashed: ${lastWords(exports) || String(cause)}`;
    const hint = 'Please report it, with the file. Other calls still work';
    throw new BpmnError({ code: 'E_INTERNAL', message, hint }, { cause });
  }
  if (exports.memory.buffer.byteLength > MOST_MEMORY) instance = undefined;
  return [JSON.parse(new TextDecoder().decode(output(exports, 0))) as Reply, output(exports, 1)?.slice()];
}

/** What a panic said. With the stack used up, even asking fails. */
function lastWords(exports: Exports): string {
  try {
    return new TextDecoder().decode(output(exports, 0));
  } catch {
    return '';
  }
}

function output(exports: Exports, index: number): Uint8Array | undefined {
  const address = exports.output_address(index) >>> 0;
  return address === 0 ? undefined : new Uint8Array(exports.memory.buffer, address, exports.output_length(index));
}
