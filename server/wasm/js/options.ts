// What the functions take.
import type { Severity } from './results.js';
import type { Validator } from './validators.js';

/** A BPMN file: its text, or its bytes in any encoding. */
export type Source = string | Uint8Array;

/** Where `bpmn.wasm` comes from. `module` is a `WebAssembly.Module`. */
export type ModuleSource = { url: string | { href: string } } | { bytes: Uint8Array } | { module: object };

/** `bpmnlintrc` is overruled by `config`, and that by the options below `path`. */
export interface Settings {
  /** A `.bpmnlintrc`, as text or parsed. */
  bpmnlintrc?: string | object;
  /** The text of a `bpmn-lsp.toml`. */
  config?: string;
  /** The file's path from the folder of `config`, for its patterns. It also tells a `.dmn` or `.form` file from BPMN. */
  path?: string;
  /** The engine whose rules apply. By default, the file tells. */
  profile?: 'auto' | 'none' | 'c7' | 'c8' | 'flowable' | 'operaton' | 'cibseven' | 'fluxnova' | 'activiti';
  /** Such as `8.7`. By default, the one that the file states. */
  engineVersion?: string;
  /** Whether Camunda 7 refuses a process without a history time to live, as it does by default. */
  enforceTtl?: boolean;
  /** Whether a flow keeps an id that spells ends which it no longer has. */
  keepFlowIds?: boolean;
  /** By code, such as `lint/label-required`, or by family, such as `layout`. */
  rules?: Record<string, Severity | 'off'>;
  /** Files of element templates, each as text or parsed. */
  templates?: readonly (string | object)[];
  /** They run in `check` and in `apply`. */
  validators?: readonly Validator[];
}

export interface CreateOptions extends Settings {
  /** The name of the process. */
  name?: string;
  /** The id of the process. By default, it is made from the name. */
  id?: string;
  /** The engine to write it for. */
  target?: 'camunda7' | 'camunda8' | 'flowable' | 'operaton' | 'cibseven' | 'fluxnova' | 'activiti';
  /** Whether an engine is to run the process; true by default if there is a target. */
  executable?: boolean;
}

export interface ApplyOptions extends Settings {
  /** `auto`, the default, is `full` for a file without a diagram or with a generated one, else `incremental`. */
  layout?: 'auto' | 'incremental' | 'full' | 'none';
  /** Accepts new errors in the file's structure or from validators, and the loss of content. */
  force?: boolean;
  /** Refuses a batch that adds a warning. */
  strict?: boolean;
}

export interface FixOptions extends Settings {
  /** One of the diagnostic's `fixes`. By default the first, which is the best. */
  title?: string;
}

export interface FixAllOptions extends Settings {
  /** Also applies fixes that may change how the process runs. */
  unsafe?: boolean;
}

export type Theme = 'light' | 'dark' | 'high-contrast';

export interface PictureOptions {
  theme?: Theme;
  /** The id of the process, collaboration or collapsed sub-process to draw. */
  plane?: string;
  /** The zoom; 1 by default. */
  scale?: number;
  /** The longest edge in pixels, or 0 for no limit; 2000 by default. A larger picture is scaled down. */
  maxSize?: number;
}

/** Of the crops `around`, `path`, `scope` and `ids`, one may be given. */
export interface RenderOptions extends PictureOptions {
  /** The nodes within `depth` steps of an element. With `inner`, steps enter and leave sub-processes. */
  around?: { id: string; depth?: number; inner?: boolean };
  /** The shortest way between two nodes that takes the flows `via`. */
  path?: { from: string; to: string; via?: readonly string[] };
  /** A pool, lane, sub-process or process. */
  scope?: string;
  /** Just these elements. */
  ids?: readonly string[];
  /** The elements that get a halo. */
  highlight?: readonly string[];
  /** Lists the layout problems, and numbers them in the picture. */
  problems?: boolean;
  /** Shows the run of a `flow/` finding with its tokens: of the first, or of the one on this element. */
  run?: boolean | string;
  /** Also gives tiles, if the picture would be too small to read. */
  tiles?: boolean;
}

export type ViewKind =
  'whole' | 'element' | 'scope' | 'around' | 'context' | 'conventions' | 'drawing' | 'variables' | 'templates';

export interface ShowOptions extends Settings {
  /** By default `element` if there is an id, else `whole`. */
  view?: ViewKind;
  /** That of an element; in the view `templates`, that of a template. */
  id?: string;
  /** How many steps `around` reaches; 2 by default. */
  depth?: number;
  /** Whether `around` enters and leaves sub-processes. */
  inner?: boolean;
}

export interface FindOptions {
  /** A part of an id, name or setting, in any case. */
  text?: string;
  /** Such as `userTask`, `boundaryEvent:timer` or `gateway`. */
  kind?: string;
}

export interface EvaluateOptions {
  /** `feel` by default. */
  language?: 'feel' | 'unary-tests' | 'juel';
  variables?: Record<string, unknown>;
  /** The value that unary tests test. */
  input?: unknown;
  /** What `now()` gives: a `Date`, or a text with an offset or a zone. The clock by default. */
  now?: Date | string;
}
