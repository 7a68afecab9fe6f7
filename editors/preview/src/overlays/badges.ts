// A badge on each element that has findings.
import { svg } from '../dom';
import { boxAround, distance, lowestBy, middle, segments } from '../geometry';
import type { Figure, Point, Problem, Severity } from '../protocol';
import type { Session } from '../session';
import type { Overlay } from './overlay';

const SEVERITIES: Severity[] = ['error', 'warning', 'info', 'hint'];
const SMALL_SHAPE = 60;

export const badges: Overlay = {
  name: 'badges',
  draw: (session) =>
    [...problemsByElement(session)].flatMap(([id, problems]) => {
      const figure = session.scene.get(id);
      return figure ? [badge(id, problems, badgeSpot(figure))] : [];
    }),
};

/** The findings by the drawn element that stands for each. */
export function problemsByElement({ problems, canvas }: Session): Map<string, Problem[]> {
  const found = new Map<string, Problem[]>();
  for (const problem of problems) {
    const id = canvas.firstDrawn(problem.elements);
    if (id !== undefined) found.set(id, [...(found.get(id) ?? []), problem]);
  }
  return found;
}

function badge(id: string, problems: Problem[], { x, y }: Point): SVGGElement {
  const severity = SEVERITIES.find((grave) => problems.some((problem) => problem.severity === grave)) ?? 'hint';
  const sign = problems.length > 1 ? String(problems.length) : severity === 'info' ? 'i' : '!';
  const parts = severity === 'hint' ? [svg('circle', { r: 4 })] : [svg('circle', { r: 9 }), svg('text', {}, sign)];
  return svg('g', { class: `badge ${severity}`, transform: `translate(${x} ${y})`, 'data-badge': id }, ...parts);
}

/** The middle of a line's longest segment, or the top right of a shape. Small shapes are round or pointed there. */
export function badgeSpot({ points = [], bounds }: Figure): Point {
  const longest = lowestBy(segments(points), (segment) => -distance(...segment));
  const inset = bounds.width > SMALL_SHAPE ? 2 : bounds.width / 8;
  return longest ? middle(boxAround(longest)) : { x: bounds.x + bounds.width - inset, y: bounds.y + inset };
}
