// The keys of the canvas, and their list for the user.
import { html } from './dom';
import { movable } from './drags/moving';
import { nudgeLine } from './drags/reshaping';
import { GRID } from './drags/snapping';
import type { Gesture, Point } from './protocol';
import { neighbour } from './scene';
import type { Session } from './session';

export type Key = Pick<KeyboardEvent, 'key' | 'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey'>;

export const ZOOM_STEP = 1.25;
const PAN_STEP = 60;

export const DIRECTIONS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** What the keys ask of the parts around the canvas. */
export interface Controls {
  search(): void;
  listVariables(): void;
  offerActions(): void;
  useTool(key: string): void;
  help(): void;
}

const HELP: [keys: string, does: string][] = [
  ['Click, Tab, Ctrl+Arrow', 'select'],
  ['Shift+Click, Shift+Drag, Ctrl+A', 'select several'],
  ['Drag, Arrow', 'move; with Alt, pixel by pixel'],
  ['Shift+Arrow', 'resize, or move the label'],
  ['Double-click, F2, Enter', 'edit the name'],
  ['T, G, V, E, A', 'add a task, gateway, event, end, or other'],
  ['S, L, P', 'add a start event, lane or pool'],
  ['C, then Tab and Enter', 'connect'],
  ['[, ]', 'move the start or the end of a line'],
  ['R, K, M', 'change the type, edit the condition, apply a template'],
  ['Right-click, .', 'fixes and refactorings'],
  ['Delete', 'remove'],
  ['Ctrl+Click, Ctrl+Enter', 'go to the XML'],
  ['O, U', 'open a sub-process, go back up'],
  ['Ctrl+F', 'search by name or id'],
  ['$', 'mark who sets and reads a variable'],
  ['Space', 'play the process; then answer what waits'],
  ['F2, Backspace, Home', 'in a run: type variables, step back, restart'],
  ['Ctrl+Z, Ctrl+Y, Ctrl+S', 'undo, redo, save'],
  ['Ctrl+Scroll, +, -, 0', 'zoom, fit'],
];

export function helpList(): HTMLElement {
  return html('dl', {}, ...HELP.flatMap(([keys, does]) => [html('dt', {}, keys), html('dd', {}, does)]));
}

/** Does what a key means on the canvas, and tells whether it means anything. */
export function pressOnCanvas(session: Session, controls: Controls, key: Key): boolean {
  const direction = DIRECTIONS[key.key];
  if (direction) return pressArrow(session, direction, key);
  if (key.key === 'Tab' && !key.ctrlKey && !key.altKey) return selectNext(session, key.shiftKey ? -1 : 1);
  // AltGr, which some keyboards need for brackets, counts as Ctrl with Alt.
  const isCommand = (key.ctrlKey && !key.altKey) || key.metaKey;
  const action = (isCommand ? commandKeys : plainKeys)(session, controls, key)[key.key.toLowerCase()];
  const isForTool = !isCommand && /^[a-z[\]]$/i.test(key.key) && (key.ctrlKey || !key.altKey);
  if (action) action();
  else if (isForTool) controls.useTool(key.key.toLowerCase());
  return action !== undefined || isForTool;
}

type Actions = Partial<Record<string, () => void>>;

function commandKeys(session: Session, controls: Controls, { shiftKey }: Key): Actions {
  if (shiftKey) return { z: () => session.command('redo') };
  return {
    z: () => session.command('undo'),
    y: () => session.command('redo'),
    s: () => session.command('save'),
    f: () => controls.search(),
    a: () => session.select(session.scene.figures.map(({ id }) => id)),
    enter: () => session.showSource(true),
    '.': () => controls.offerActions(),
  };
}

function plainKeys(session: Session, controls: Controls): Actions {
  const { camera, only, picture } = session;
  const zoomIn = (): void => camera.zoomBy(ZOOM_STEP);
  const remove = (): void => {
    const ids = session.scene.all(session.selected).map(({ id }) => id);
    if (session.canEdit && ids.length > 0) session.perform({ do: 'remove', ids });
  };
  const [inner, outer] = [picture?.planes.find(({ id }) => id === only?.id), picture?.trail.at(-2)];
  return {
    $: () => controls.listVariables(),
    '+': zoomIn,
    '=': zoomIn,
    '-': () => camera.zoomBy(1 / ZOOM_STEP),
    '0': () => camera.fit(),
    '?': () => controls.help(),
    '.': () => controls.offerActions(),
    contextmenu: () => controls.offerActions(),
    escape: () => session.select([]),
    f2: () => editLabel(session),
    enter: () => editLabel(session),
    delete: remove,
    backspace: remove,
    o: () => inner && session.inTurn(() => session.openPlane(inner.id)),
    u: () => outer && picture && session.inTurn(() => session.goTo({ elements: [picture.plane], plane: outer.id })),
  };
}

export function editLabel(session: Session): void {
  const { only } = session;
  if (only && only.text !== null) session.type({ id: only.id, key: 'label', text: only.text });
}

function pressArrow(session: Session, direction: Point, { shiftKey, altKey, ctrlKey, metaKey }: Key): true {
  const { scene, camera, selected } = session;
  const last = scene.get(selected.at(-1));
  if (!last) {
    camera.panBy(direction.x * PAN_STEP, direction.y * PAN_STEP);
  } else if (ctrlKey || metaKey || !session.canEdit) {
    const next = neighbour(
      last,
      direction,
      scene.figures.filter(({ form }) => form === 'solid'),
    );
    if (next) session.focusOn(next.id);
    if (next && shiftKey) session.select([...selected.filter((id) => id !== next.id), next.id]);
  } else {
    const step = altKey ? 1 : GRID;
    const gesture = nudge(session, { x: direction.x * step, y: direction.y * step }, shiftKey);
    if (gesture) session.perform(gesture);
  }
  return true;
}

function nudge(session: Session, by: Point, reshapes: boolean): Gesture | undefined {
  const [{ only }, ids, way] = [session, movable(session), { dx: by.x, dy: by.y }];
  if (reshapes && only?.resizes) {
    const { bounds, id } = only;
    return { do: 'resize', id, ...bounds, width: bounds.width + by.x, height: bounds.height + by.y };
  }
  if (reshapes) return only?.label && { do: 'shift', ids: [only.id], label: true, ...way };
  if (only?.form === 'line') return nudgeLine(only, by);
  return ids.length > 0 ? { do: 'drag', ids, ...way } : undefined;
}

/** Past the last figure, Tab leaves the canvas. */
function selectNext(session: Session, step: number): boolean {
  const figures = session.scene.inOrder();
  const current = figures.findIndex(({ id }) => id === session.selected.at(-1));
  const next = figures[current + step];
  session.focusOn(next?.id);
  return next !== undefined;
}
