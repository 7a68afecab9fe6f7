// Leads a new line, or one end of an old line, to one of the targets that the server allows.
import { svg } from '../dom';
import { distance, middle } from '../geometry';
import type { Figure, Gesture, Point } from '../protocol';
import { neighbour } from '../scene';
import type { Session } from '../session';
import { type Drag, polyline } from './drag';

export class Connecting implements Drag {
  #targets: Figure[] = [];
  #lit = svg('g');
  #pointer: Point;
  #chosen: Figure | undefined;

  private constructor(
    private readonly session: Session,
    private readonly from: Point,
    private readonly gesture: (target: string) => Gesture,
  ) {
    this.#pointer = from;
  }

  static fromShape(session: Session, { id, bounds }: Figure): Connecting {
    const connecting = new Connecting(session, middle(bounds), (target) => ({ do: 'connect', source: id, target }));
    return connecting.#lightUp(() => session.ask('targets', { id }));
  }

  /** Moves the source of a line, or else its target. */
  static ofLine(session: Session, { id, points = [], bounds }: Figure, source: boolean): Connecting {
    const fixed = (source ? points.at(-1) : points[0]) ?? middle(bounds);
    const connecting = new Connecting(session, fixed, (end) => ({ do: 'reconnect', id, source, end }));
    return connecting.#lightUp(() => session.ask('ends', { id, source }));
  }

  move(pointer: Point): Node[] {
    this.#pointer = pointer;
    this.#chosen = undefined;
    return this.sketch();
  }

  /** For the keys: goes to the next target in a direction, or by distance `step` places on. */
  choose(way: Point | number): Node[] {
    const [targets, chosen] = [this.#targets, this.#chosen];
    const start = chosen ?? this.session.only;
    if (typeof way === 'number')
      this.#chosen = targets.at(((chosen ? targets.indexOf(chosen) : -0.5 - way / 2) + way) % targets.length);
    else this.#chosen = (start && neighbour(start, way, targets)) ?? chosen;
    if (this.#chosen) this.session.camera.bringIntoView(this.#chosen.bounds);
    return this.sketch();
  }

  sketch(): Node[] {
    const target = this.#target();
    const tip = this.#chosen ? middle(this.#chosen.bounds) : this.#pointer;
    const aim = svg('g', { class: 'landing' }, ...this.session.canvas.outlines(target ? [target.id] : []));
    return [this.#lit, aim, polyline([this.from, tip])];
  }

  end(): Gesture | undefined {
    const target = this.#target();
    return target && this.gesture(target.id);
  }

  /** A shape that is no target shields the frame behind it. */
  #target(): Figure | undefined {
    const { scene } = this.session;
    const shapes = scene.figures.filter((figure) => figure.form === 'solid' || this.#targets.includes(figure));
    const figure = this.#chosen ?? scene.hit(this.#pointer, 0, shapes)?.figure;
    return figure && this.#targets.includes(figure) ? figure : undefined;
  }

  #lightUp(ask: () => Promise<string[]>): this {
    const { scene, canvas } = this.session;
    this.session.inTurn(async () => {
      const far = ({ bounds }: Figure): number => distance(middle(bounds), this.from);
      this.#targets = scene.all(await ask()).sort((a, b) => far(a) - far(b));
      const lit = this.#targets.map(({ id, form }) =>
        svg('g', { class: `target ${form}`, 'data-target': id }, ...canvas.outlines([id])),
      );
      this.#lit.replaceChildren(...lit);
    });
    return this;
  }
}
