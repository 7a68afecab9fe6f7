// What is said about a run. The server's side is `runs/snapshot.rs` and `preview/play.rs` in `server/ide`.
import type { Spot } from '../protocol';

/** A run as one file shows it. */
export interface Snapshot {
  state: 'completed' | 'terminated' | 'waiting' | 'incident';
  /** The ids of the nodes and flows that were reached. */
  path: string[];
  tokens: (Spot & { count: number })[];
  incidents: Spot[];
  branches: { id: string; reason: string }[];
  waiting: string[];
  /** The latest turns of the run. */
  reasons: string[];
  notes: string[];
  scopes: Scope[];
  story: { depth: number; text: string }[];
}

export interface Scope {
  title: string;
  /** Each name with its value as JSON. */
  variables: [string, string][];
}

/** A run that something else leads, such as a debugger. */
export interface ShownRun {
  snapshot: Snapshot;
  caption?: string;
}

/** One thing that the user did to a run. The first starts it. */
export interface Move {
  /** The `key` of an offer. */
  at: string;
  answer: Answer;
  /** As the user typed them. */
  variables: string;
}

/** Only the server reads it, but the `ids` of several answers may be put into one. */
export interface Answer {
  do: string;
  ids?: string[];
}

export interface Action {
  title: string;
  icon: string;
  answer: Answer;
  /** Where its button stands in the picture, as in a `Spot`. */
  elements: string[];
}

/** Something that waits for the user. */
export interface Offer extends Spot {
  /** It stays the same when the file is edited elsewhere. */
  key: string;
  title: string;
  text: string;
  /** The name of its file, if that is another. */
  file: string | null;
  /** A side offer may be left alone, as a boundary event may. */
  tone: 'main' | 'side' | 'incident';
  actions: Action[];
  /** Whether the actions that have `ids` can be done together. */
  allowsSeveral: boolean;
  /** The JSON to begin with; null if it takes none. */
  variables: string | null;
  /** Variables that lead along different flows. */
  examples: { title: string; variables: string }[];
  /** Names that the model reads and does not set, each with a value as JSON. */
  inputs: [string, string][];
}

export interface Played {
  /** Null until a move has started the run. */
  snapshot: Snapshot | null;
  offers: Offer[];
  /** How many more things wait. */
  unlisted: number;
  /** The nodes and flows that the last move has led to. Those of one beat are passed side by side. */
  journey: { id: string; beat: number }[];
  /** The moves that could not be done, by their index. */
  skipped: { index: number; reason: string }[];
  /** A name for the run as a test case. */
  name: string;
}
