// Made from docs/schemas/results.schema.json by `npm run result-types --workspace server/wasm`.

/**
 * The gravest comes first.
 */
export type Severity = 'error' | 'warning' | 'info' | 'hint';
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
export type ChangeKind = ('added' | 'removed' | 'changed') | 'reconnected';
/**
 * Where several apply, it is the first.
 */
export type LayoutChangeKind =
  ('resized' | 'moved' | 'rerouted') | 'drawn' | 'hidden' | 'restyled' | 'label' | 'shifted';

export interface Checked {
  /**
   * In the order of the text.
   */
  diagnostics: Diagnostic[];
  /**
   * The engine whose rules applied.
   */
  profile: 'none' | 'c7' | 'c8' | 'flowable';
  errors: number;
  warnings: number;
  /**
   * What the settings ask for in vain.
   */
  notes: string[];
}
export interface Diagnostic {
  code: string;
  severity: Severity;
  message: string;
  /**
   * The id of the element concerned.
   */
  element?: string;
  /**
   * Whether the file's engine would refuse the file for this.
   */
  blocksDeploy: boolean;
  range: Range;
  /**
   * The titles of its fixes. The best comes first.
   */
  fixes: string[];
  related?: Related[];
}
export interface Range {
  start: Position;
  end: Position;
}
/**
 * From 0, in UTF-16 units, and after a byte order mark.
 */
export interface Position {
  line: number;
  character: number;
}
export interface Related {
  message: string;
  range: Range;
}
export interface BpmnFile {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
}
export interface Created {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
  /**
   * The id of its process.
   */
  process: string;
}
export interface Edited {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
  /**
   * What leads from the old text to the new one, in order and without overlap.
   */
  edits: TextEdit[];
}
export interface TextEdit {
  /**
   * In the text that was given.
   */
  range: Range;
  newText: string;
}
export interface Fixed {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
  /**
   * What leads from the old text to the new one, in order and without overlap.
   */
  edits: TextEdit[];
  fixes: AppliedFix[];
}
export interface AppliedFix {
  code: string;
  title: string;
  element?: string;
}
export interface LaidOut {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
  /**
   * What leads from the old text to the new one, in order and without overlap.
   */
  edits: TextEdit[];
  metrics: Metrics;
}
export interface Metrics {
  /**
   * The weighted sum of the problems; 0 is best.
   */
  score: number;
  /**
   * How many make the drawing wrong rather than untidy.
   */
  hard: number;
  counts: Partial<Record<LayoutProblemKind, number>>;
  problems: LayoutProblem[];
}
export interface LayoutProblem {
  kind: LayoutProblemKind;
  ids: string[];
  /**
   * Tells apart problems of the same kind and ids. It never holds a measured length.
   */
  detail?: string;
}
export interface Applied {
  text: string;
  /**
   * What to store: the text in the encoding of the file that was given.
   */
  bytes: Uint8Array;
  /**
   * What leads from the old text to the new one, in order and without overlap.
   */
  edits: TextEdit[];
  report: Report;
}
/**
 * Each list is in document order, and no element is in two.
 */
export interface Report {
  /**
   * Whether the text is as it was.
   */
  unchanged: boolean;
  created: ReportedChange[];
  changed: ReportedChange[];
  removed: ReportedChange[];
  aliases: {
    [k: string]: string;
  };
  notes: string[];
  warnings: Warnings;
  layout: LayoutReport;
}
export interface ReportedChange {
  id: string;
  /**
   * The id before the batch, if it was another.
   */
  oldId?: string;
  kind: string;
  name?: string;
  /**
   * What changed; for a flow that came or went, its ends.
   */
  detail?: string;
}
/**
 * The warnings of the ops, and how the file's errors and warnings differ from before.
 */
export interface Warnings {
  added: ReportedWarning[];
  resolved: ReportedWarning[];
  /**
   * How many the file had before and still has.
   */
  preexistingCount: number;
}
export interface ReportedWarning {
  /**
   * That of an op (`W_…`) or of a rule.
   */
  code: string;
  severity: Severity;
  message: string;
  element?: string;
  op?: number;
  blocksDeploy: boolean;
}
/**
 * The lists hold the ids that the elements have after the batch, in document order.
 */
export interface LayoutReport {
  /**
   * The mode that was used; never `auto`.
   */
  mode: 'incremental' | 'full' | 'none';
  /**
   * Shapes and edges that were not drawn before.
   */
  placed: string[];
  moved: string[];
  /**
   * Edges with any other waypoint, also those that were only stretched or carried along.
   */
  rerouted: string[];
  /**
   * Shapes of another size.
   */
  reshaped: string[];
  /**
   * Elements that stayed where they were, but whose label did not.
   */
  relabelled: string[];
  /**
   * Elements whose shape or edge is gone.
   */
  pruned: string[];
  format: FormatReport[];
  metrics: MetricsReport;
}
/**
 * One format op, and the elements that it was applied to.
 */
export interface FormatReport {
  op: string;
  ids: string[];
}
export interface MetricsReport {
  before: Tally;
  after: Tally;
  added: LayoutProblem[];
  resolved: LayoutProblem[];
}
export interface Tally {
  score: number;
  /**
   * The number of hard defects.
   */
  hard: number;
  /**
   * The number of problems, hard ones too.
   */
  problems: number;
}
export interface Image {
  svg: string;
  width: number;
  height: number;
}
export interface Picture {
  width: number;
  height: number;
  /**
   * What it costs a vision model to look at it.
   */
  tokens: number;
  /**
   * The scale that `image` is drawn at.
   */
  scale: number;
  /**
   * The id of the plane that is drawn.
   */
  plane: string;
  /**
   * The other planes of the file.
   */
  planes: PlaneName[];
  notes: string[];
  problems: ListedProblem[];
  /**
   * The ids of the flow nodes in a crop.
   */
  nodes?: string[];
  tiles?: Tile[];
  run?: Story;
  svg: string;
}
export interface PlaneName {
  /**
   * What the `plane` option takes.
   */
  id: string;
  name?: string;
}
export interface ListedProblem {
  /**
   * The number on its badge, from 1.
   */
  n: number;
  kind: LayoutProblemKind;
  ids: string[];
  /**
   * Tells apart problems of the same kind and ids. It never holds a measured length.
   */
  detail?: string;
  /**
   * Whether it has a badge.
   */
  drawn: boolean;
  /**
   * The number of the tile with its badge.
   */
  tile?: number;
}
export interface Tile {
  /**
   * Its number, from 1: left to right, band by band.
   */
  n: number;
  width: number;
  height: number;
  /**
   * What it costs a vision model to look at it.
   */
  tokens: number;
  /**
   * The first and last column of nodes in it, from 1.
   *
   * @minItems 2
   * @maxItems 2
   */
  columns?: [number, number];
  /**
   * The number of its row of tiles, from 1.
   */
  band: number;
  svg: string;
}
/**
 * A `flow/` finding in words, to go with the picture of its run.
 */
export interface Story {
  code: string;
  element: string | null;
  message: string;
  steps: string[];
}
export interface DiffPicture {
  svg: string;
  width: number;
  height: number;
  notes: string[];
}
export interface Diff {
  /**
   * What was removed, in the order of the old file; then the rest, in that of the new one.
   */
  changes: Change[];
  /**
   * How the elements of both versions are drawn differently.
   */
  layout: LayoutChange[];
  /**
   * The same for people.
   */
  text: string;
}
export interface Change {
  change: ChangeKind;
  /**
   * The element's tag, without a prefix.
   */
  kind: string;
  id: string | null;
  /**
   * Its id in the old version, if that was another.
   */
  oldId?: string;
  name: string | null;
  /**
   * All of them for an element that was added or removed, else those that differ.
   */
  properties: Property[];
}
/**
 * A value on one side or both. It is empty for a part that is just there, such as a `terminateEventDefinition`.
 */
export interface Property {
  /**
   * Such as `name`, `conditionExpression` or `zeebe:ioMapping/input[total]/source`.
   */
  path: string;
  old: string | null;
  new: string | null;
}
export interface LayoutChange {
  change: LayoutChangeKind;
  id: string;
}
