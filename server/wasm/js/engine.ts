// Sends each call to a module.
//
// The whole module can do everything. The small one is the same code, less what a check of a usual file never reaches;
// `scripts/left-out.ts` lists that. A call that does reach it traps, and is repeated in the whole module.
import { BpmnError, type ErrorDetails } from './error.js';
import { Module, type Outputs, SMALL_MARK } from './module.js';
import type { ModuleSource, Settings, Source } from './options.js';
import { hear, type Verdict, type Wanted } from './validators.js';

type Reply = { result: object } | { error: ErrorDetails } | { validate: Wanted[] };

/** As in `dispatch` of `src/lib.rs`. */
const IN_SMALL = ['check', 'decode', 'locate'];

/** It is let go when the whole module has come. */
let small: Module | undefined = new Module(() => new URL('./bpmn-check.wasm', import.meta.url));

const whole = new Module(
  () => new URL('./bpmn.wasm', import.meta.url),
  (compiled) => {
    if (WebAssembly.Module.customSections(compiled, SMALL_MARK).length > 0)
      throw new Error('this is bpmn-check.wasm, which has only a part of bpmn.wasm');
    small = undefined;
  },
);

/**
 * Loads the whole module now, or from another place than `bpmn.wasm` beside this script. No call loads anything after it.
 * Without it, each function loads what it needs.
 */
export function load(source?: ModuleSource): Promise<void> {
  return whole.load(source);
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
    const [json, bytes] = await answer(name, inputs);
    const reply = JSON.parse(json) as Reply;
    if ('error' in reply) throw new BpmnError(reply.error);
    if ('result' in reply) return (bytes ? { ...reply.result, bytes } : reply.result) as Result;
    verdicts = [...(verdicts ?? []), ...(await hear(validators ?? [], reply.validate))];
  }
}

async function answer(name: string, inputs: Source[]): Promise<Outputs> {
  if (!small || !IN_SMALL.includes(name) || (whole.isRequested && !small.isRequested)) return whole.call(inputs);
  // A call changes nothing outside the module, so it can be repeated. That also serves a site that has only bpmn.wasm.
  return small.call(inputs).catch(() => whole.call(inputs));
}

/** The caller may reuse its buffer while the call waits. */
function snapshot(source: unknown): Source {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  const hint = 'Of a result, give `text` or `bytes`; of an ArrayBuffer, `new Uint8Array(buffer)`';
  throw new BpmnError({ code: 'E_USAGE', message: 'A file is a string or a Uint8Array', hint });
}
