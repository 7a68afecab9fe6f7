// One WebAssembly module: loads it, and passes calls in and out. The other side is `src/exports.rs`.
import { BpmnError } from './error.js';
import type { ModuleSource, Source } from './options.js';

interface Exports {
  memory: WebAssembly.Memory;
  input(length: number, isString: boolean): number;
  call(): void;
  output_address(index: number): number;
  output_length(index: number): number;
}

/** The JSON of a reply, and perhaps a file. */
export type Outputs = [string, Uint8Array | undefined];

/** The name of a custom section that only the small module has. */
export const SMALL_MARK = 'bpmn-check';

/** Memory never shrinks, so an instance that a huge file has grown is let go. */
const MOST_MEMORY = 256 << 20;

export class Module {
  #compiled: Promise<WebAssembly.Module> | undefined;
  #instance: Exports | undefined;

  constructor(
    private readonly usualUrl: () => URL,
    /** Sees each module that is loaded, and may refuse it by throwing. */
    private readonly accept?: (compiled: WebAssembly.Module) => void,
  ) {}

  /** Whether it is loaded or on its way. */
  get isRequested(): boolean {
    return this.#compiled !== undefined;
  }

  async load(source?: ModuleSource): Promise<void> {
    const loading = this.#compile(source).catch((cause: unknown) => {
      // The next call tries again.
      if (this.#compiled === loading) this.#compiled = undefined;
      const message = `The WebAssembly module cannot be loaded: ${String(cause)}`;
      throw new BpmnError({ code: 'E_LOAD', message, hint: 'Tell `load` where bpmn.wasm is' }, { cause });
    });
    [this.#compiled, this.#instance] = [loading, undefined];
    await loading;
  }

  /** The inputs are the function's name, its options and its files. */
  async call(inputs: Source[]): Promise<Outputs> {
    while (!this.#instance) await this.#instantiate();
    const exports = this.#instance;
    try {
      for (const input of inputs) {
        const bytes = typeof input === 'string' ? new TextEncoder().encode(input) : input;
        const address = exports.input(bytes.length, typeof input === 'string') >>> 0;
        new Uint8Array(exports.memory.buffer).set(bytes, address);
      }
      exports.call();
    } catch (cause) {
      // Nothing unwinds in the module, so its state is lost. The next call gets a new instance.
      this.#instance = undefined;
      const message = `bpmn-lsp crashed: ${lastWords(exports) || String(cause)}`;
      const hint = 'Please report it, with the file. Other calls still work';
      throw new BpmnError({ code: 'E_INTERNAL', message, hint }, { cause });
    }
    if (exports.memory.buffer.byteLength > MOST_MEMORY) this.#instance = undefined;
    return [new TextDecoder().decode(output(exports, 0)), output(exports, 1)?.slice()];
  }

  async #compile(source?: ModuleSource): Promise<WebAssembly.Module> {
    const compiled = await compile(source ?? { url: this.usualUrl() });
    this.accept?.(compiled);
    return compiled;
  }

  async #instantiate(): Promise<void> {
    if (!this.#compiled) return this.load();
    const { exports } = await WebAssembly.instantiate(await this.#compiled);
    this.#instance ??= exports as unknown as Exports;
  }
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
