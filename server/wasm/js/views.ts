// The reading views. A section or key with nothing in it is left out.
import type { ViewKind } from './options.js';
import type { Severity } from './results.js';

export interface View {
  view: ViewKind;
  /** The whole view, for people and for language models. */
  text: string;
  platform?: { profile: 'none' | 'c7' | 'c8' | 'flowable'; version?: string; product?: string; because?: string };
  pools?: Entry[];
  processes?: Entry[];
  scope?: Entry;
  element?: Entry;
  incoming?: Entry[];
  usedBy?: Entry[];
  containers?: Entry[];
  host?: Entry;
  before?: Entry[];
  after?: Entry[];
  boundaryEvents?: Entry[];
  eventSubProcesses?: Entry[];
  around?: { id: string; depth: number; in?: string };
  nodes?: Entry[];
  leftOut?: { nodes: number; flows: number };
  lanes?: Entry[];
  messages?: Entry[];
  data?: Entry[];
  notes?: Entry[];
  groups?: Entry[];
  /** Where the conventions in `ids` come from. */
  source?: 'file' | 'naming rule';
  ids?: Entry[];
  templates?: TemplateRow[];
  template?: TemplateRow;
  properties?: PropertyRow[];
  /** The files with a template that is not loaded. */
  broken?: string[];
  planes?: Grid[];
  notDrawn?: string[];
  note?: string;
  problems?: { severity: Severity; code: string; element?: string; message: string }[];
  moreProblems?: number;
  /** Says why, if only a part of the file could be read. */
  incomplete?: string;
}

export interface Found {
  matches: Match[];
  text: string;
}

/** `key` and `value` tell the first place, if that is not the id or the name. */
export interface Match extends Entry {
  key?: string;
  value?: string;
}

/** An element. Its links to others hold ids. */
export interface Entry {
  /** As the ops spell it, such as `boundaryEvent:timer`. */
  kind?: string;
  id?: string;
  name?: string;
  /** In the text, from 1. */
  line?: number;
  in?: string;
  lane?: string;
  /** A boundary event's host. */
  on?: string;
  handler?: string;
  /** The flow that leads to or from a neighbour. */
  flow?: string;
  process?: string;
  blackBox?: true;
  source?: string;
  target?: string;
  default?: true;
  readBy?: string[];
  writtenBy?: string[];
  about?: string[];
  /** No start event leads to it. */
  unreachable?: true;
  /** The predecessors that the view leaves out. */
  from?: string[];
  /** How many of its nodes the view leaves out. */
  inside?: number;
  /** Under the keys of the `set` op. */
  settings?: Record<string, string | true>;
  extensions?: Part[];
  parts?: Part[];
  /** How many settings and extensions did not fit. */
  omitted?: number;
  out?: (Entry & { to: string })[];
  content?: Entry[];
}

/** An XML element as it is written. */
export interface Part {
  type: string;
  attrs?: Record<string, string>;
  body?: string;
  children?: Part[];
  slot?: string;
}

export interface Grid {
  id: string;
  columns: number;
  rows: { row: number; cells: [column: number, id: string][] }[];
  frames?: { id: string; rows?: [first: number, last: number]; columns?: [first: number, last: number] }[];
}

/** An element template. */
export interface TemplateRow {
  id: string;
  name: string;
  version?: number;
  versions?: string[];
  /** The kinds of element that take it. */
  for?: string[];
  becomes?: string;
  /** The properties that must be filled in, whatever the others are. */
  needs?: string[];
  deprecated?: true;
  description?: string;
}

/** A property of a template, under the key that the `template` op takes. */
export interface PropertyRow {
  key: string;
  label?: string;
  /** Such as `required` and `may be FEEL`. */
  facts: string[];
  choices?: string[];
  default?: string;
  value?: string;
  condition?: string;
  description?: string;
}
