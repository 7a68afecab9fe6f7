// What `run` and `test` take and give. The other side is `src/playing.rs`.
import { call } from './engine.js';
import type { Settings, Source } from './options.js';

export type Variables = Record<string, unknown>;

export interface Surroundings extends Settings {
  /** The models, decisions and forms that may be named, by their paths. Of two namesakes, the nearer to `path` counts. */
  files?: Record<string, Source>;
}

/** A key is the id of a node, or a job type. */
export interface RunOptions extends Surroundings {
  /** The id of the process. Without it, the file's main one is played. */
  process?: string;
  variables?: Variables;
  /** What a job or user task gives; a list is used in turn. With a process id as its key, it mocks the called process. */
  results?: Record<string, Variables | Variables[]>;
  /** The code of the BPMN error that a job throws, once. */
  errors?: Record<string, string | string[]>;
  /** The messages and signals to send when they are waited for, by name. */
  send?: Record<string, Variables | Variables[]>;
  /** The flows to take where the conditions cannot be evaluated, and the activities that an ad-hoc sub-process starts. */
  take?: string[];
  /** The jobs and user tasks to leave open. */
  hold?: string[];
  /** Whether the clock moves to the next timer whenever nothing else can happen. */
  advance?: boolean;
  /** When the clock starts. Without it, at the start of 2025. */
  now?: Date | string;
}

/** A line of `bpmn-lsp run --format json`. */
export interface RunEvent {
  type: string;
  element?: string | null;
  [detail: string]: unknown;
}

export interface Ran {
  state: 'completed' | 'terminated' | 'waiting' | 'incident';
  variables: Variables;
  /** Where the tokens are, and what each waits for. */
  waiting: string[];
  /** What the runner passed over or had to assume. */
  notes: string[];
  events: RunEvent[];
  /** The same for people. */
  story: { depth: number; text: string }[];
  /** The run as an item of a test file's `testCases`. */
  testCase: { name: string; instructions: object[] };
}

export interface TestOptions extends Surroundings {
  files: Record<string, Source>;
  /** Runs only the cases whose name has this text. */
  filter?: string;
}

export interface CaseResult {
  name: string;
  passed: boolean;
  /** That of the instruction that failed, or else of the case. The first is 0. */
  line: number;
  /** What was expected, where the tokens are, and why. */
  message: string | null;
  notes: string[];
}

export interface Coverage {
  process: string;
  path: string;
  nodes: { reached: number; total: number };
  flows: { reached: number; total: number };
  /** The ids of the nodes and flows that no case reaches. */
  missed: string[];
}

export interface Tested {
  passed: number;
  failed: number;
  cases: CaseResult[];
  coverage: Coverage[];
}

/** Calls a function that takes other files beside its own. */
export function callAmong<Result>(name: string, file: Source, options: object): Promise<Result> {
  const { files = {}, ...rest }: Surroundings = options;
  return call(name, [file, ...Object.values(files)], { ...rest, paths: Object.keys(files) });
}
