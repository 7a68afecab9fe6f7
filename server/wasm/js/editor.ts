// For an editor in a web page: a file's text, and what a live preview asks of it.
import { call } from './engine.js';
import type { Settings, Source, Theme } from './options.js';
import type { Edited, Position, Range, Severity } from './results.js';
import { callAmong, type Surroundings } from './playing.js';

export interface FrameOptions extends Settings {
  /** If it is gone, the first plane is drawn. */
  plane?: string | null;
  theme?: Theme;
  /** The `run` of the problem to show with its tokens. */
  run?: string | null;
}

export interface Frame {
  /** Null while the text cannot be drawn; `fault` then says why. `trail` has the planes that lead to this one. */
  picture: {
    svg: string;
    plane: string;
    trail: PlaneName[];
    planes: PlaneName[];
    notes: string[];
    figures: Figure[];
  } | null;
  fault: string | null;
  /** `elements` and `plane` are as in a `Spot`. */
  problems: {
    severity: Severity;
    code: string;
    message: string;
    elements: string[];
    plane: string | null;
    run: string | null;
  }[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A drawn element, and what can be done with it. */
export interface Figure {
  id: string;
  title: string;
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
  points?: { x: number; y: number }[];
  /** The ids of a line's source and target. */
  ends?: string[];
  moves: boolean;
  resizes: boolean;
}

export interface Performed extends Edited {
  /** The element to select. */
  select: string | null;
  /** The text that the user will want to type next. */
  field: { id: string; key: 'label' | 'condition'; text: string; marks: [number, number] } | null;
  notes: string[];
}

export interface PlaneName {
  id: string;
  name: string;
}

export interface Spot {
  /** The ids of the element there and of those around it that can be drawn, innermost first. */
  elements: string[];
  /** The plane that draws the first of them. */
  plane: string | null;
  /** Where its id is written. */
  range: Range | null;
}

export interface Action {
  title: string;
  /** What a menu calls all actions of its kind. A fix has none. */
  group: string | null;
}

/** The text of a file in any encoding, without its byte order mark. */
export async function decode(bytes: Uint8Array): Promise<string> {
  return (await call<{ text: string }>('decode', [bytes])).text;
}

/**
 * The bytes of `text` in the encoding of the file `like`, or else in the one that it declares. A character that the
 * encoding lacks becomes a character reference.
 */
export async function encode(text: string, like: Source = text): Promise<Uint8Array> {
  return (await call<{ bytes: Uint8Array }>('encode', [text, like])).bytes;
}

/** The picture of one plane, and which elements the findings are on. */
export function frame(file: Source, options?: FrameOptions): Promise<Frame> {
  return call('frame', [file], options);
}

/** Leads from a place in the text to the picture, and back. */
export function locate(
  file: Source,
  place: { position: Position } | { id: string },
  settings?: Settings,
): Promise<Spot> {
  return call('locate', [file], { ...settings, ...place });
}

/** The fixes and refactorings for an element. */
export function actions(file: Source, id: string, settings?: Settings): Promise<Action[]> {
  return call('actions', [file], { ...settings, id });
}

export function runAction(file: Source, id: string, title: string, settings?: Settings): Promise<Performed> {
  return call('runAction', [file], { ...settings, id, title });
}

/** Answers a `Question` of the preview's protocol, such as which tools fit an element. */
export function ask(file: Source, question: { about: string }, settings?: Settings): Promise<unknown> {
  return call('ask', [file], { ...settings, question });
}

/** Carries out a `Gesture` of the preview's protocol, made on the plane with this id. */
export function perform(file: Source, plane: string, gesture: { do: string }, settings?: Settings): Promise<Performed> {
  return call('perform', [file], { ...settings, plane, gesture });
}

/** How a run stands after these `Move`s of the preview's protocol, and what can be done next. */
export function play(file: Source, moves: readonly { at: string }[], options?: Surroundings): Promise<unknown> {
  return callAmong('play', file, { ...options, moves });
}

/** The text of a test file, with those moves as its one case. */
export function record(
  file: Source,
  moves: readonly { at: string }[],
  options?: Surroundings & { name?: string },
): Promise<{ text: string }> {
  return callAmong('record', file, { ...options, moves });
}
