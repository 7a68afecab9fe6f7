// Drags that move shapes or a label, and the one that selects what is in a box.
import { svg } from '../dom';
import { add, boxAround, middle, subtract } from '../geometry';
import type { Figure, Point } from '../protocol';
import type { Session } from '../session';
import { type Drag, polyline } from './drag';
import { snap } from './snapping';

/** The ids of the selected shapes that can be moved. */
export function movable({ scene, selected }: Session): string[] {
  return scene.all(selected).flatMap(({ id, form, moves }) => (moves && form !== 'line' ? [id] : []));
}

/** Moves the selection. `lead` is the shape under the pointer, whose centre snaps. */
export function moveShapes(session: Session, lead: Figure, start: Point): Drag {
  const { scene, canvas, camera } = session;
  const ids = movable(session);
  const travelling = new Set(scene.travelling(ids));
  const staying = scene.figures.filter(({ id }) => !travelling.has(id));
  const centres = staying.filter(({ form }) => form === 'solid').map(({ bounds }) => middle(bounds));
  const frameAt = (point: Point): string | undefined =>
    scene.hit(
      point,
      0,
      staying.filter(({ form }) => form === 'frame'),
    )?.figure.id;
  const ghost = svg('g', { class: 'ghost' }, ...canvas.copies([...travelling], 'data-element-id'));
  const stretched = staying.filter(({ ends = [] }) => ends.some((end) => travelling.has(end)));
  const home = middle(lead.bounds);
  let by = { x: 0, y: 0 };
  return {
    move(pointer, isFree) {
      const { point, guides } = snap(add(home, subtract(pointer, start)), home, centres, camera.zoom, isFree);
      by = subtract(point, home);
      ghost.setAttribute('transform', `translate(${by.x} ${by.y})`);
      const landing = frameAt(point);
      const entered = landing === undefined || landing === frameAt(home) ? [] : [landing];
      const bands = stretched.map(({ points = [], ends = [] }) => {
        const tips = [points[0], points.at(-1)].map((tip = home, end) =>
          travelling.has(ends[end] ?? '') ? add(tip, by) : tip,
        );
        return polyline(tips);
      });
      return [svg('g', { class: 'landing' }, ...canvas.outlines(entered)), ...guides, ...bands, ghost];
    },
    end: () => (by.x === 0 && by.y === 0 ? undefined : { do: 'drag', ids, dx: by.x, dy: by.y }),
  };
}

export function moveLabel({ canvas }: Session, { id }: Figure, start: Point): Drag {
  const ghost = svg('g', { class: 'ghost' }, ...canvas.copies([id], 'data-label'));
  let [dx, dy] = [0, 0];
  return {
    move(pointer) {
      [dx, dy] = [Math.round(pointer.x - start.x), Math.round(pointer.y - start.y)];
      ghost.setAttribute('transform', `translate(${dx} ${dy})`);
      return [ghost];
    },
    end: () => ({ do: 'shift', ids: [id], dx, dy, label: true }),
  };
}

export function selectBox(session: Session, start: Point): Drag {
  const earlier = session.selected;
  return {
    move(pointer) {
      const box = boxAround([start, pointer]);
      session.select([...new Set([...earlier, ...session.scene.within(box).map(({ id }) => id)])]);
      return [svg('rect', { class: 'marquee', ...box })];
    },
    end: () => undefined,
  };
}
