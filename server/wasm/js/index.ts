// bpmn-lsp's commands as functions. None does I/O, and each rejects with a `BpmnError` where the command would refuse.
import { call } from './engine.js';
import type { Evaluated, NotEvaluated } from './evaluation.js';
import type { Op } from './ops.js';
import type {
  ApplyOptions,
  CreateOptions,
  EvaluateOptions,
  FindOptions,
  FixAllOptions,
  FixOptions,
  PictureOptions,
  RenderOptions,
  Settings,
  ShowOptions,
  Source,
} from './options.js';
import { callAmong, type Ran, type RunOptions, type Tested, type TestOptions } from './playing.js';
import type {
  Applied,
  Checked,
  Created,
  Diagnostic,
  Diff,
  DiffPicture,
  Edited,
  Fixed,
  LaidOut,
  Metrics,
  Picture,
} from './results.js';
import type { Found, View } from './views.js';

export { load } from './engine.js';
export { BpmnError, type ErrorCode } from './error.js';
export type * from './evaluation.js';
export type * from './ops.js';
export type * from './options.js';
export type {
  CaseResult,
  Coverage,
  Ran,
  RunEvent,
  RunOptions,
  Surroundings,
  Tested,
  TestOptions,
  Variables,
} from './playing.js';
export type * from './results.js';
export type { Validator, ValidatorFinding } from './validators.js';
export type * from './views.js';

/** A file with one empty process, as `bpmn-lsp new` makes it. */
export function create(options?: CreateOptions): Promise<Created> {
  return call('create', [], options);
}

/** All findings, with those of your validators. Broken text is a finding too. */
export function check(file: Source, settings?: Settings): Promise<Checked> {
  return call('check', [file], settings);
}

/** Applies one fix for a diagnostic that `check` gave for this file under these settings. */
export function fix(
  file: Source,
  diagnostic: Pick<Diagnostic, 'code' | 'message' | 'range'>,
  options?: FixOptions,
): Promise<Edited> {
  return call('fix', [file], { ...options, diagnostic });
}

/** Applies the safe fixes until none is left, as `check --fix` does. */
export function fixAll(file: Source, options?: FixAllOptions): Promise<Fixed> {
  return call('fixAll', [file], options);
}

/** Runs a batch of edit ops on the process and its drawing. A new error from a validator refuses it. */
export function apply(file: Source, ops: readonly Op[], options?: ApplyOptions): Promise<Applied> {
  return call('apply', [file], { ...options, ops });
}

/** Draws the whole file anew. */
export function layout(file: Source): Promise<LaidOut> {
  return call('layout', [file]);
}

/** Measures the drawing. */
export function metrics(file: Source): Promise<Metrics> {
  return call('metrics', [file]);
}

/** One plane as SVG. */
export function render(file: Source, options?: RenderOptions): Promise<Picture> {
  return call('render', [file], options);
}

/** What the file says, without its XML and without coordinates. */
export function show(file: Source, options?: ShowOptions): Promise<View> {
  return call('show', [file], options);
}

/** The elements of a kind that hold a text, in the order of the file. */
export function find(file: Source, query: FindOptions): Promise<Found> {
  return call('find', [file], query);
}

/** What changed, whatever the formatting, prefixes and order. An empty text stands for a file that is not there. */
export function diff(before: Source, after: Source): Promise<Diff> {
  return call('diff', [before, after]);
}

/** Both versions as one SVG, with halos on what changed. */
export function renderDiff(before: Source, after: Source, options?: PictureOptions): Promise<DiffPicture> {
  return call('renderDiff', [before, after], options);
}

/** The value of FEEL as Camunda 8 gives it, or of JUEL as Camunda 7 does. */
export async function evaluate(expression: string, options?: EvaluateOptions): Promise<Evaluated | NotEvaluated> {
  const seed = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const request = { ...options, expression, now: options?.now ?? new Date(), seed };
  const answer = await call<Evaluated | NotEvaluated>('evaluate', [], request);
  // The module's JSON library may miss the nearest double by one digit.
  return 'json' in answer ? { ...answer, value: JSON.parse(answer.json) as unknown } : answer;
}

/** Plays a process without an engine. Each job and user task is completed at once, unless the options say otherwise. */
export function run(file: Source, options: RunOptions = {}): Promise<Ran> {
  return callAmong('run', file, options);
}

/** Runs the cases of a test file, in the format of Camunda Process Test, on the models in `files`. */
export function test(file: Source, options: TestOptions): Promise<Tested> {
  return callAmong('test', file, options);
}
