// What the preview and its host say to each other. The server's side is `preview.rs` in `server/ide`.
import type { Move, Played, ShownRun } from './play/protocol';

export type { ShownRun, Snapshot } from './play/protocol';

export type Theme = 'light' | 'dark' | 'high-contrast';
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface PlaneName {
  id: string;
  name: string;
}

/** An element, as the picture can show it. */
export interface Spot {
  /** The element and those around it, innermost first. The first that is drawn stands for it. */
  elements: string[];
  /** The plane that draws the element. */
  plane: string | null;
}

export interface Problem extends Spot {
  severity: Severity;
  code: string;
  message: string;
  /** What a frame takes as `run` to show, with tokens, how this comes about. */
  run: string | null;
}

/** A drawn element, and what can be done with it. */
export interface Figure {
  id: string;
  title: string;
  /** A frame holds other figures. Of an outline, only the border counts. */
  form: 'solid' | 'frame' | 'outline' | 'line';
  bounds: Box;
  /** Its label, if it can have one, and where that is typed. */
  text: string | null;
  textBox: Box;
  /** The label that stands beside it. */
  label?: Box;
  /** The part of a frame by which it is dragged. */
  grip?: Box;
  /** The figure that takes this one along when it moves. */
  carrier?: string;
  points?: Point[];
  /** The ids of a line's source and target. */
  ends?: string[];
  moves: boolean;
  resizes: boolean;
}

export interface Picture {
  svg: string;
  plane: string;
  /** The planes that lead to this one, outermost first, and itself. */
  trail: PlaneName[];
  planes: PlaneName[];
  notes: string[];
  figures: Figure[];
}

export interface Frame {
  /** Null while the text cannot be drawn; `fault` then says why. */
  picture: Picture | null;
  fault: string | null;
  problems: Problem[];
  /** Whether there is no editor to take changes. */
  readOnly?: boolean;
}

/** One text of one element. */
export interface Field {
  id: string;
  key: 'label' | 'condition';
  text: string;
  /** How many characters at its start and at its end stay when it is typed over. */
  marks?: [number, number];
}

/** A button of the pad. It opens `choices`, lets `field` be typed, starts a line, or else is sent as a gesture. */
export interface Tool {
  title: string;
  icon: string;
  key: string | null;
  choices: Tool[];
  field: Field | null;
  connects: boolean;
}

export interface Match {
  id: string;
  title: string;
  spot: Spot;
}

export interface Variable {
  name: string;
  scope: string;
  type: string;
  setBy: string[];
  readBy: string[];
  isInput: boolean;
}

/** Each question's details and answer. */
export interface Questions {
  pad: [{ id: string }, Tool[]];
  palette: [{ plane: string }, Tool[]];
  targets: [{ id: string }, string[]];
  ends: [{ id: string; source: boolean }, string[]];
  matches: [{ text: string }, Match[]];
  variables: [object, Variable[]];
}

export type Question = { [About in keyof Questions]: { about: About } & Questions[About][0] }[keyof Questions];

export type Gesture =
  | { do: 'drag'; ids: string[]; dx: number; dy: number }
  | { do: 'shift'; ids: string[]; dx: number; dy: number; label: true }
  | ({ do: 'resize'; id: string } & Box)
  | { do: 'bend'; id: string; via: [number, number][] }
  | { do: 'write'; field: Field; isNew: boolean }
  | { do: 'remove'; ids: string[] }
  | { do: 'connect'; source: string; target: string }
  | { do: 'reconnect'; id: string; source: boolean; end: string }
  | { do: 'use'; id: string | null; title: string };

/** The answer to a gesture, which the host gives once the text has changed. */
export interface Performed {
  select: string | null;
  /** The text that the user will want to type next. */
  field: Field | null;
  notes: string[];
}

export type EditorCommand = 'undo' | 'redo' | 'save';

export interface MenuAction {
  title: string;
  /** Actions of one group share an entry of the menu. */
  group: string | null;
}

/** Each request's arguments and answer. */
export interface Requests {
  frame: [{ plane: string | null; theme: Theme; run: string | null }, Frame];
  /** Shows an element's XML, and with `focus` gives the keyboard to the text. */
  reveal: [{ id: string; focus: boolean }, null];
  question: [{ question: Question }, unknown];
  gesture: [{ plane: string; gesture: Gesture }, Performed];
  actions: [{ id: string }, MenuAction[]];
  act: [{ id: string; title: string }, Performed];
  editor: [{ command: EditorCommand }, null];
  play: [{ moves: Move[] }, Played];
  /** Saves a run as a test case. The note says where. */
  record: [{ moves: Move[]; name: string }, { note: string }];
}

export type Request = { [Type in keyof Requests]: { type: Type } & Requests[Type][0] }[keyof Requests];

export type HostEvent =
  | { type: 'changed' }
  | { type: 'cursor'; cursor: Spot }
  /** The picture is of another file from now on. */
  | { type: 'replaced' }
  | { type: 'run'; run: ShownRun | null }
  /** Why the picture no longer follows its file; null once it does again. */
  | { type: 'detached'; reason: string | null };

export interface Host {
  ask<Type extends keyof Requests>(type: Type, details: Requests[Type][0]): Promise<Requests[Type][1]>;
  /** `listener` also hears `changed` when the theme changes. */
  listen(listener: (event: HostEvent) => void): void;
  theme(): Theme;
}

/** The envelopes between VS Code and its webview. */
export interface FromWebview {
  serial: number;
  request: Request;
  /** What the page was last told to keep. It names the file that the request is meant for. */
  state: unknown;
}

export type ToWebview =
  | HostEvent
  | { type: 'answer'; serial: number; result?: unknown; error?: string }
  /** What the extension gets back after the window is reloaded. */
  | { type: 'keep'; state: unknown };

/** The answer of `bpmn.diff`. */
export interface Difference {
  svg: string;
  summary: string;
  changes: {
    change: 'added' | 'removed' | 'changed' | 'reconnected';
    kind: string;
    id: string | null;
    name: string | null;
    properties: { path: string; old: string | null; new: string | null }[];
  }[];
}
