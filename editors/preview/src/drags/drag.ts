// A drag shows a sketch of its result while it lasts, and ends in at most one gesture.
import { svg } from '../dom';
import type { Gesture, Point } from '../protocol';

export interface Drag {
  /** The sketch for a pointer at this point. With `isFree`, nothing snaps. */
  move(point: Point, isFree: boolean): Node[];
  /** What the last move comes to. */
  end(): Gesture | undefined;
}

export function polyline(points: Point[]): SVGElement {
  return svg('polyline', { class: 'course', points: points.map(({ x, y }) => `${x},${y}`).join(' ') });
}
