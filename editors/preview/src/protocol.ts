// What the preview and its host say to each other. The server's side is `preview.rs` in `server/ide`.

export type Theme = 'light' | 'dark' | 'high-contrast';
export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface PlaneName {
  id: string;
  name: string;
}

export interface Problem {
  severity: Severity;
  code: string;
  message: string;
  /** The element concerned and those around it, innermost first. The first that is drawn gets the badge. */
  elements: string[];
  /** What a frame takes as `run` to show, with tokens, how this comes about. */
  run: string | null;
}

export interface Picture {
  svg: string;
  plane: string;
  /** The planes that lead to this one, outermost first, and itself. */
  trail: PlaneName[];
  planes: PlaneName[];
  notes: string[];
}

export interface Frame {
  /** Null while the text cannot be drawn; `fault` then says why. */
  picture: Picture | null;
  fault: string | null;
  problems: Problem[];
}

export interface Cursor {
  /** The element at the cursor and those around it, innermost first. */
  elements: string[];
  plane: string | null;
}

export interface MenuAction {
  title: string;
  /** Actions of one group share an entry of the menu. */
  group: string | null;
}

/** Each request's arguments and answer. */
export interface Requests {
  frame: [{ plane: string | null; theme: Theme; run: string | null }, Frame];
  reveal: [{ id: string }, null];
  actions: [{ id: string }, MenuAction[]];
  run: [{ id: string; title: string }, null];
}

export type Request = { [Type in keyof Requests]: { type: Type } & Requests[Type][0] }[keyof Requests];

export type HostEvent = { type: 'changed' } | { type: 'cursor'; cursor: Cursor } | { type: 'closed' };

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
}

export type ToWebview = HostEvent | { type: 'answer'; serial: number; result?: unknown; error?: string };
