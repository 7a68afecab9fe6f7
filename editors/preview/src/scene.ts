// The figures of one picture, and the questions of place that the pointer and the keys raise.
import { area, contains, distanceToSegment, encloses, grown, lowestBy, middle, segments, subtract } from './geometry';
import type { Box, Figure, Point } from './protocol';

export interface Hit {
  figure: Figure;
  /** `inside` is the empty space of a frame. */
  part: 'body' | 'label' | 'inside';
}

export class Scene {
  readonly #byId: Map<string, Figure>;

  constructor(readonly figures: Figure[] = []) {
    this.#byId = new Map(figures.map((figure) => [figure.id, figure]));
  }

  get(id: string | null | undefined): Figure | undefined {
    return this.#byId.get(id ?? '');
  }

  all(ids: string[]): Figure[] {
    return ids.flatMap((id) => this.get(id) ?? []);
  }

  /** What lies at a point, among `figures`. A line or border counts from `reach` away. */
  hit(point: Point, reach: number, figures = this.figures): Hit | undefined {
    const smallest = (fits: (figure: Figure) => boolean): Figure | undefined =>
      lowestBy(figures.filter(fits), ({ bounds }) => area(bounds));
    const gap = ({ points = [] }: Figure): number =>
      Math.min(...segments(points).map((line) => distanceToSegment(point, line)));
    const isOnBorder = ({ bounds }: Figure): boolean =>
      contains(grown(bounds, reach), point) && !contains(grown(bounds, -reach), point);
    const solid = smallest(({ form, bounds }) => form === 'solid' && contains(bounds, point));
    const labelled = smallest(({ label }) => label !== undefined && contains(grown(label, 2), point));
    if (labelled && !solid) return { figure: labelled, part: 'label' };
    const body =
      solid ??
      lowestBy(
        figures.filter((figure) => gap(figure) <= reach),
        gap,
      ) ??
      smallest((figure) => figure.form === 'outline' && isOnBorder(figure));
    if (body) return { figure: body, part: 'body' };
    const frame = smallest(({ form, bounds }) => form === 'frame' && contains(grown(bounds, 1), point));
    return frame && { figure: frame, part: frame.grip && contains(frame.grip, point) ? 'body' : 'inside' };
  }

  within(box: Box): Figure[] {
    return this.figures.filter(({ bounds }) => encloses(box, bounds));
  }

  /** These shapes, what they take along, and the lines between all of those. */
  travelling(ids: string[]): string[] {
    const roots = new Set(ids);
    const travels = (figure?: Figure, depth = 0): boolean =>
      // In a broken file, two shapes can carry each other.
      figure !== undefined && depth < 100 && (roots.has(figure.id) || travels(this.get(figure.carrier), depth + 1));
    const goesAlong = (figure: Figure): boolean =>
      figure.ends?.every((end) => travels(this.get(end))) ?? travels(figure);
    return this.figures.filter(goesAlong).map(({ id }) => id);
  }

  /** All figures in the order of Tab: from left to right, then downwards. */
  inOrder(): Figure[] {
    const start = ({ points, bounds }: Figure): Point => points?.[0] ?? bounds;
    return this.figures.toSorted((a, b) => start(a).x - start(b).x || start(a).y - start(b).y);
  }
}

/** Of `others`, the nearest to `from` in a direction. Being out of line counts more than being far. */
export function neighbour(from: Figure, direction: Point, others: Figure[]): Figure | undefined {
  const cost = ({ bounds }: Figure): number => {
    const { x, y } = subtract(middle(bounds), middle(from.bounds));
    const along = x * direction.x + y * direction.y;
    return along > 1 ? along + 3 * Math.abs(x * direction.y + y * direction.x) : Infinity;
  };
  return lowestBy(
    others.filter((other) => cost(other) < Infinity),
    cost,
  );
}
