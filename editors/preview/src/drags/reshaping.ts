// Drags that move the borders of a shape, or a segment or bend of a line.
import { svg } from '../dom';
import { add, boxAround, corners, distanceToSegment, lowestBy, middle, segments, subtract } from '../geometry';
import type { Figure, Gesture, Point } from '../protocol';
import type { Session } from '../session';
import { type Drag, polyline } from './drag';
import { snap } from './snapping';

/** A border is not dragged nearer than this to the opposite one. */
const SMALLEST = 20;

/** `borders` has the compass points of those that move, such as `se`. */
export function resize({ scene, camera }: Session, { id, bounds }: Figure, borders: string, start: Point): Drag {
  const [near, far] = corners(bounds);
  const others = scene.figures
    .filter((other) => other.form === 'frame' && other.id !== id)
    .flatMap((other) => corners(other.bounds));
  const home = { x: borders.includes('w') ? near.x : far.x, y: borders.includes('n') ? near.y : far.y };
  let box = bounds;
  return {
    move(pointer, isFree) {
      const { x, y } = snap(add(home, subtract(pointer, start)), home, others, camera.zoom, isFree).point;
      box = boxAround([
        {
          x: borders.includes('w') ? Math.min(x, far.x - SMALLEST) : near.x,
          y: borders.includes('n') ? Math.min(y, far.y - SMALLEST) : near.y,
        },
        {
          x: borders.includes('e') ? Math.max(x, near.x + SMALLEST) : far.x,
          y: borders.includes('s') ? Math.max(y, near.y + SMALLEST) : far.y,
        },
      ]);
      return [svg('rect', { class: 'marquee', ...box })];
    },
    end: () => ({ do: 'resize', id, ...box }),
  };
}

/** Drags the bend with this index, or else the segment at `start`. */
export function bend({ scene, camera }: Session, line: Figure, start: Point, index?: number): Drag {
  const points = line.points ?? [];
  const all = segments(points).map((segment, first) => ({ segment, first }));
  const grabbed = lowestBy(all, ({ segment }) => distanceToSegment(start, segment))?.first ?? 0;
  const home = points[index ?? grabbed] ?? start;
  const others = [
    ...scene.figures.filter(({ form }) => form === 'solid').map(({ bounds }) => middle(bounds)),
    ...points,
  ];
  let course = points;
  return {
    move(pointer, isFree) {
      const by = subtract(snap(add(home, subtract(pointer, start)), home, others, camera.zoom, isFree).point, home);
      course = index === undefined ? withSegmentMoved(points, grabbed, by) : withBendMoved(points, index, by);
      return [polyline(course)];
    },
    end: () => bendGesture(line, course),
  };
}

/** For the keys: moves the middlemost segment that lies across the way. */
export function nudgeLine(line: Figure, by: Point): Gesture | undefined {
  const points = line.points ?? [];
  const across = segments(points).flatMap(([from, to], first) =>
    (by.x === 0 ? from.x !== to.x : from.y !== to.y) ? [first] : [],
  );
  const first = lowestBy(across, (index) => Math.abs(index + 1 - points.length / 2));
  return first === undefined ? undefined : bendGesture(line, withSegmentMoved(points, first, by));
}

function bendGesture({ id, points }: Figure, course: Point[]): Gesture | undefined {
  const isSame = JSON.stringify(course) === JSON.stringify(points);
  return isSame ? undefined : { do: 'bend', id, via: course.map(({ x, y }) => [x, y]) };
}

/** A level or upright segment moves across itself, and so keeps its neighbours square. A slanted one gets a bend. */
function withSegmentMoved(points: Point[], first: number, by: Point): Point[] {
  const [from, to] = [points[first], points[first + 1]];
  if (!from || !to) return points;
  if (from.x !== to.x && from.y !== to.y) return points.toSpliced(first + 1, 0, add(middle(boxAround([from, to])), by));
  const step = from.y === to.y ? { x: 0, y: by.y } : { x: by.x, y: 0 };
  return points.toSpliced(first, 2, add(from, step), add(to, step));
}

/** The neighbours of a bend follow it as far as keeps their segments level or upright. */
function withBendMoved(points: Point[], index: number, by: Point): Point[] {
  const moved = points[index];
  return points.map((point, other) =>
    Math.abs(other - index) > 1
      ? point
      : add(point, { x: point.x === moved?.x ? by.x : 0, y: point.y === moved?.y ? by.y : 0 }),
  );
}
