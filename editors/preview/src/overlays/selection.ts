// The halo on what is selected, and the handles that reshape it.
import { svg } from '../dom';
import { corners } from '../geometry';
import type { Figure, Point } from '../protocol';
import type { Overlay } from './overlay';

export const halo: Overlay = {
  name: 'halos',
  draw: ({ canvas, scene, selected }) =>
    scene
      .all(selected)
      .map(({ id, form }) => svg('g', { class: `halo ${form}`, 'data-selected': id }, ...canvas.outlines([id]))),
};

/** A handle is `data-borders`, with the compass points of the borders that it moves, or `data-point`, with an index. */
export const handles: Overlay = {
  name: 'handles',
  draw({ only, canEdit }) {
    if (!only || !canEdit) return [];
    if (only.points && only.moves) return only.points.map((point, index) => knob(point, { 'data-point': index }));
    return only.resizes ? borderHandles(only) : [];
  },
};

function borderHandles({ bounds, form }: Figure): SVGElement[] {
  const [{ x: w, y: n }, { x: e, y: s }] = corners(bounds);
  const corner = (borders: string, x: number, y: number): SVGElement => knob({ x, y }, { 'data-borders': borders });
  if (form === 'solid') return [corner('se', e, s)];
  const sides = { n: `M${w} ${n}H${e}`, s: `M${w} ${s}H${e}`, w: `M${w} ${n}V${s}`, e: `M${e} ${n}V${s}` };
  const strips = Object.entries(sides).map(([borders, d]) => svg('path', { d, 'data-borders': borders }));
  return [...strips, corner('nw', w, n), corner('ne', e, n), corner('sw', w, s), corner('se', e, s)];
}

function knob({ x, y }: Point, hook: Record<string, string | number>): SVGElement {
  return svg('circle', { cx: x, cy: y, ...hook });
}
