// Draws a point to the rows and columns of other points, and else to a grid.
import { svg } from '../dom';
import { lowestBy } from '../geometry';
import type { Point } from '../protocol';

export const GRID = 10;
/** In screen pixels. */
const PULL = 8;

export interface Snapped {
  point: Point;
  /** A line to each point that it is now in line with. */
  guides: SVGElement[];
}

/** `home` is where the point started. It attracts too, without a guide. */
export function snap(wanted: Point, home: Point, others: Point[], zoom: number, isFree: boolean): Snapped {
  const along = (axis: 'x' | 'y'): number => {
    const gap = (other: Point): number => Math.abs(other[axis] - wanted[axis]);
    const nearest = lowestBy([...others, home], gap) ?? home;
    if (isFree) return home[axis] + Math.round(wanted[axis] - home[axis]);
    return gap(nearest) * zoom <= PULL ? nearest[axis] : Math.round(wanted[axis] / GRID) * GRID;
  };
  const point = { x: along('x'), y: along('y') };
  const guide = (axis: 'x' | 'y', across: 'x' | 'y'): SVGElement[] => {
    const inLine = others.filter((other) => other[axis] === point[axis]);
    const far = lowestBy(inLine, (other) => Math.abs(other[across] - point[across]));
    return far ? [svg('line', { class: 'guide', x1: point.x, y1: point.y, x2: far.x, y2: far.y })] : [];
  };
  return { point, guides: [...guide('x', 'y'), ...guide('y', 'x')] };
}
