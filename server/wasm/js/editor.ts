// For an editor in a web page: a file's text, and what a live preview asks of it.
import { call } from './engine.js';
import type { Settings, Source, Theme } from './options.js';
import type { Edited, Position, Range, Severity } from './results.js';

export interface FrameOptions extends Settings {
  /** If it is gone, the first plane is drawn. */
  plane?: string | null;
  theme?: Theme;
  /** The `run` of the problem to show with its tokens. */
  run?: string | null;
}

export interface Frame {
  /** Null while the text cannot be drawn; `fault` then says why. `trail` has the planes that lead to this one. */
  picture: { svg: string; plane: string; trail: PlaneName[]; planes: PlaneName[]; notes: string[] } | null;
  fault: string | null;
  /** `elements` is as in a `Spot`. */
  problems: { severity: Severity; code: string; message: string; elements: string[]; run: string | null }[];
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

/** The bytes of `text` in the encoding of the file `like`, or else in the one that it declares. */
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

export function runAction(file: Source, id: string, title: string, settings?: Settings): Promise<Edited> {
  return call('runAction', [file], { ...settings, id, title });
}
