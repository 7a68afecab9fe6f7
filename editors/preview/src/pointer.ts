// Turns what the pointer does on the canvas into selections and drags.
import { Connecting } from './drags/connecting';
import type { Drag } from './drags/drag';
import { moveLabel, moveShapes, selectBox } from './drags/moving';
import { bend, resize } from './drags/reshaping';
import { distance } from './geometry';
import type { Key } from './keys';
import { DIRECTIONS } from './keys';
import type { Point } from './protocol';
import type { Hit } from './scene';
import type { Session } from './session';

/** In screen pixels: a press that moves less is a click, and a line this near is hit. */
const [DRAG_THRESHOLD, REACH] = [4, 6];

const onScreen = ({ clientX, clientY }: MouseEvent): Point => ({ x: clientX, y: clientY });

export class Pointer {
  readonly #sketch: SVGGElement;
  #drag: Drag | undefined;

  constructor(
    private readonly session: Session,
    private readonly onDragging: (isDragging: boolean) => void,
  ) {
    const canvas = session.canvas.element;
    this.#sketch = session.canvas.addLayer('sketch');
    canvas.addEventListener('pointerdown', (event) => this.#press(event));
    canvas.addEventListener('pointermove', (event) => {
      if (event.buttons === 0) this.#follow(event);
    });
    // The sketch stays until the picture that replaces it has come.
    session.on('idle', () => {
      if (!this.#drag) this.#finish();
    });
  }

  get isDragging(): boolean {
    return this.#drag !== undefined;
  }

  hitOf(event: MouseEvent): Hit | undefined {
    const { scene, camera } = this.session;
    const figure = scene.get(hookOf(event, 'badge'));
    return figure ? { figure, part: 'body' } : scene.hit(camera.pointOf(event), REACH / camera.zoom);
  }

  /** Starts to lead a line. If `press` is released without a move, a later click or the keys choose the target. */
  connect(connecting: Connecting, press?: PointerEvent): void {
    this.#begin(connecting);
    this.#sketch.replaceChildren(...connecting.sketch());
    if (press)
      track(
        press,
        (event) => this.#follow(event),
        (wasMoved) => wasMoved && this.#end(),
      );
  }

  /** While a drag lasts, it gets the keys. */
  press({ key, shiftKey }: Key): boolean {
    const [drag, way] = [this.#drag, key === 'Tab' ? (shiftKey ? -1 : 1) : DIRECTIONS[key]];
    if (key === 'Escape') this.#finish();
    else if (key === 'Enter') this.#end();
    else if (drag instanceof Connecting && way !== undefined) this.#sketch.replaceChildren(...drag.choose(way));
    return true;
  }

  #press(press: PointerEvent): void {
    if (press.button === 2) return;
    const { session } = this;
    session.canvas.element.focus();
    if (this.#drag) {
      this.#follow(press);
      this.#end();
      return;
    }
    const hit = this.hitOf(press);
    const start = this.#dragFor(press, hit);
    let last: PointerEvent | undefined;
    const move = (event: PointerEvent): void => {
      if (start && !last) this.#begin(start());
      if (start) this.#follow(event);
      else session.camera.panBy((last ?? press).clientX - event.clientX, (last ?? press).clientY - event.clientY);
      last = event;
    };
    track(press, move, (wasMoved) => (wasMoved ? this.#end() : this.#click(press, hit)));
  }

  /** What makes the drag that a press begins. Without one, the view is panned. */
  #dragFor(press: PointerEvent, hit: Hit | undefined): (() => Drag) | undefined {
    const { session } = this;
    const [start, { only }] = [session.camera.pointOf(press), session];
    const [borders, point] = [hookOf(press, 'borders'), hookOf(press, 'point')];
    if (press.button === 1) return undefined;
    if (press.shiftKey) return () => selectBox(session, start);
    if (!session.canEdit) return undefined;
    if (only && borders !== undefined) return () => resize(session, only, borders, start);
    if (only?.points && point !== undefined) {
      const [index, last] = [Number(point), only.points.length - 1];
      return () =>
        index === 0 || index === last
          ? Connecting.ofLine(session, only, index === 0)
          : bend(session, only, start, index);
    }
    const isSelected = hit !== undefined && session.selected.includes(hit.figure.id);
    if (!hit?.figure.moves || (hit.part === 'inside' && !isSelected)) return undefined;
    const { figure, part } = hit;
    return () => {
      if (!isSelected) session.select([figure.id]);
      if (part === 'label') return moveLabel(session, figure, start);
      return figure.form === 'line' ? bend(session, figure, start) : moveShapes(session, figure, start);
    };
  }

  #click(press: PointerEvent, hit: Hit | undefined): void {
    const { session } = this;
    const [door, id, { selected }] = [hookOf(press, 'door'), hit?.figure.id, session];
    if (door !== undefined) return void session.openPlane(door);
    if (id === undefined) {
      session.select(press.shiftKey ? selected : []);
      return;
    }
    if (press.shiftKey) {
      session.select(selected.includes(id) ? selected.filter((it) => it !== id) : [...selected, id]);
      return;
    }
    session.select([id]);
    session.showSource(press.ctrlKey || press.metaKey);
  }

  #begin(drag: Drag): void {
    this.#drag = drag;
    this.onDragging(true);
  }

  #follow(event: PointerEvent): void {
    if (this.#drag) this.#sketch.replaceChildren(...this.#drag.move(this.session.camera.pointOf(event), event.altKey));
  }

  /** The targets of a line may still be on their way, so the drag ends in its turn. */
  #end(): void {
    const drag = this.#drag;
    if (!drag) return;
    this.#drag = undefined;
    this.session.inTurn(() => {
      const gesture = drag.end();
      if (gesture) this.session.perform(gesture);
      return Promise.resolve();
    });
  }

  #finish(): void {
    this.#drag = undefined;
    this.#sketch.replaceChildren();
    this.onDragging(false);
  }
}

/** Follows a press until it is released. `move` is called only once it has left its place. */
function track(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  release: (wasMoved: boolean) => unknown,
): void {
  const listening = new AbortController();
  let wasMoved = false;
  const onMove = (event: PointerEvent): void => {
    wasMoved ||= distance(onScreen(event), onScreen(press)) >= DRAG_THRESHOLD;
    if (wasMoved) move(event);
  };
  const onRelease = (): void => {
    listening.abort();
    release(wasMoved);
  };
  addEventListener('pointermove', onMove, listening);
  addEventListener('pointerup', onRelease, listening);
  addEventListener('pointercancel', onRelease, listening);
}

/** The value of the nearest `data-` attribute of this name around an event's target. */
function hookOf({ target }: MouseEvent, name: string): string | undefined {
  return target instanceof Element ? target.closest<SVGElement>(`[data-${name}]`)?.dataset[name] : undefined;
}
