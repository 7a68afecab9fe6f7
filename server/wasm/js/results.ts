// What the functions give. It is the JSON of the command line, so the manual's pages describe it too.

export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** From 0, in UTF-16 units, and after a byte order mark. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Diagnostic {
  code: string;
  severity: Severity;
  message: string;
  /** The id of the element concerned. */
  element?: string;
  /** Whether the file's engine would refuse the file for this. */
  blocksDeploy: boolean;
  range: Range;
  /** The titles that `fix` takes. The best comes first. */
  fixes: string[];
  related?: { message: string; range: Range }[];
}

export interface Checked {
  /** In the order of the text. */
  diagnostics: Diagnostic[];
  /** The engine whose rules applied. */
  profile: 'none' | 'c7' | 'c8';
  errors: number;
  warnings: number;
  /** What the settings ask for in vain. */
  notes: string[];
}

export interface BpmnFile {
  text: string;
  /** What to store: the text in the encoding of the file that was given. */
  bytes: Uint8Array;
}

export interface Created extends BpmnFile {
  /** The id of its process. */
  process: string;
}

export interface TextEdit {
  /** In the text that was given. */
  range: Range;
  newText: string;
}

export interface Edited extends BpmnFile {
  /** What leads from the old text to the new one, in order and without overlap. */
  edits: TextEdit[];
}

export interface Fixed extends Edited {
  fixes: { code: string; title: string; element?: string }[];
}

export interface LaidOut extends Edited {
  metrics: Metrics;
}

export interface Applied extends Edited {
  report: Report;
}

export interface Report {
  unchanged: boolean;
  created: ReportedChange[];
  changed: ReportedChange[];
  removed: ReportedChange[];
  /** The id behind each alias. */
  aliases: Record<string, string>;
  notes: string[];
  warnings: { added: ReportedWarning[]; resolved: ReportedWarning[]; preexistingCount: number };
  layout: LayoutReport;
}

export interface ReportedChange {
  id: string;
  oldId?: string;
  kind: string;
  name?: string;
  detail?: string;
}

export interface ReportedWarning {
  /** That of an op (`W_…`) or of a rule. */
  code: string;
  severity: Severity;
  message: string;
  element?: string;
  /** The index of the op that caused it. */
  op?: number;
  blocksDeploy: boolean;
}

/** The lists hold ids. */
export interface LayoutReport {
  mode: 'incremental' | 'full' | 'none';
  placed: string[];
  moved: string[];
  rerouted: string[];
  reshaped: string[];
  relabelled: string[];
  pruned: string[];
  format: { op: string; ids: string[] }[];
  metrics: { before: Tally; after: Tally; added: LayoutProblem[]; resolved: LayoutProblem[] };
}

export interface Tally {
  score: number;
  hard: number;
  problems: number;
}

export interface Metrics {
  /** The weighted sum of the problems; 0 is best. */
  score: number;
  /** How many make the drawing wrong rather than untidy. */
  hard: number;
  counts: Partial<Record<LayoutProblemKind, number>>;
  problems: LayoutProblem[];
}

export interface LayoutProblem {
  kind: LayoutProblemKind;
  ids: string[];
  detail?: string;
}

export type LayoutProblemKind =
  | 'overlaps'
  | 'frameIntrusion'
  | 'frameOverlap'
  | 'degenerateEdge'
  | 'detachedEdge'
  | 'missing'
  | 'through'
  | 'outsidePool'
  | 'outsideSub'
  | 'outsideLane'
  | 'crossings'
  | 'msgThroughPool'
  | 'edgeOutside'
  | 'diagonal'
  | 'inOut'
  | 'backwardFlow'
  | 'labelClash'
  | 'laneGap'
  | 'segmentOverlap'
  | 'labelOutsideFrame'
  | 'labelOnTitle'
  | 'labelOnLine'
  | 'parallelRun'
  | 'edgeLeavesLane'
  | 'messageLabelFar'
  | 'failed';

export interface Image {
  svg: string;
  width: number;
  height: number;
}

export interface Picture extends Image {
  /** What it costs a vision model to look at it. */
  tokens: number;
  scale: number;
  plane: string;
  /** The other planes of the file. */
  planes: { id: string; name?: string }[];
  notes: string[];
  /** `n` is the number on a problem's badge, and `drawn` tells whether it has one. */
  problems: (LayoutProblem & { n: number; drawn: boolean; tile?: number })[];
  /** The ids of the flow nodes in a crop. */
  nodes?: string[];
  tiles?: (Image & { n: number; tokens: number; columns?: [first: number, last: number]; band: number })[];
  run?: { code: string; element: string | null; message: string; steps: string[] };
}

export interface DiffPicture extends Image {
  notes: string[];
}

export interface Diff {
  /** Empty if the process is the same. */
  changes: Change[];
  layout: { change: 'drawn' | 'hidden' | 'resized' | 'moved' | 'rerouted' | 'restyled' | 'label'; id: string }[];
  /** The same for people. */
  text: string;
}

export interface Change {
  change: 'added' | 'removed' | 'changed' | 'reconnected';
  /** The element's tag, without a prefix. */
  kind: string;
  id: string | null;
  oldId?: string;
  name: string | null;
  properties: { path: string; old: string | null; new: string | null }[];
}

export type ValueType =
  | 'null'
  | 'boolean'
  | 'number'
  | 'string'
  | 'list'
  | 'context'
  | 'date'
  | 'time'
  | 'date-time'
  | 'days-time-duration'
  | 'years-months-duration'
  | 'range'
  | 'function';

export interface Evaluated {
  /** A date, time or duration is the text that FEEL's `string()` gives. */
  value: unknown;
  /** The value as JSON, with the digits that a JavaScript number drops. */
  json: string;
  type: ValueType;
  /** The reason for each part that gave null. */
  warnings: string[];
}

/** The expression does not parse, fails, or is past a limit. */
export interface NotEvaluated {
  error: string;
}
