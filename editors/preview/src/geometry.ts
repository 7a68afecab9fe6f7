// Points and boxes, with y growing downwards.
import type { Box, Point } from './protocol';

export const add = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });

export const subtract = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const middle = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const area = (box: Box): number => box.width * box.height;

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function contains(box: Box, { x, y }: Point): boolean {
  return box.x <= x && x <= box.x + box.width && box.y <= y && y <= box.y + box.height;
}

export function encloses(outer: Box, inner: Box): boolean {
  return corners(inner).every((corner) => contains(outer, corner));
}

/** The area that both cover. */
export function overlap(a: Box, b: Box): number {
  const shared = (start: 'x' | 'y', length: 'width' | 'height'): number =>
    Math.max(0, Math.min(a[start] + a[length], b[start] + b[length]) - Math.max(a[start], b[start]));
  return shared('x', 'width') * shared('y', 'height');
}

/** The top left corner and the bottom right one. */
export function corners(box: Box): [Point, Point] {
  return [
    { x: box.x, y: box.y },
    { x: box.x + box.width, y: box.y + box.height },
  ];
}

export function boxAround(points: Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function segments(points: Point[]): [Point, Point][] {
  return points.slice(1).map((to, index) => [points[index] ?? to, to]);
}

export function distanceToSegment(point: Point, [from, to]: [Point, Point]): number {
  const [step, offset] = [subtract(to, from), subtract(point, from)];
  const share = Math.max(0, Math.min(1, (offset.x * step.x + offset.y * step.y) / (step.x ** 2 + step.y ** 2) || 0));
  return distance(point, add(from, { x: step.x * share, y: step.y * share }));
}

/** The item with the lowest key; of several, the first. */
export function lowestBy<Item>(items: Item[], key: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best === undefined || key(item) < key(best) ? item : best),
    undefined,
  );
}
