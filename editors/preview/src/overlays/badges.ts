// A badge on each element that has findings.
import { svg } from '../dom';
import type { Point, Problem, Severity } from '../protocol';
import type { Session } from '../session';
import type { Overlay } from './overlay';

const SEVERITIES: Severity[] = ['error', 'warning', 'info', 'hint'];

export const badges: Overlay = {
  name: 'badges',
  draw: (session) =>
    [...problemsByElement(session)].flatMap(([id, problems]) => {
      const outline = session.canvas.outlineOf(id);
      return outline ? [badge(id, problems, badgeSpot(outline))] : [];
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

/** Halfway along a line, or the top right of a shape. */
function badgeSpot(outline: SVGGeometryElement): Point {
  const length = outline.getTotalLength();
  const [start, end] = [outline.getPointAtLength(0), outline.getPointAtLength(length)];
  if (Math.hypot(start.x - end.x, start.y - end.y) > 1) return outline.getPointAtLength(length / 2);
  const box = outline.getBBox();
  const inset = outline instanceof SVGRectElement ? 2 : box.width / 8;
  return { x: box.x + box.width - inset, y: box.y + inset };
}
