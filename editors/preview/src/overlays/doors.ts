// An arrow on each element that has a plane of its own, which a click opens.
import { svg } from '../dom';
import type { Overlay } from './overlay';

export const doors: Overlay = {
  name: 'doors',
  draw: ({ scene, picture }) =>
    scene.all(picture?.planes.map(({ id }) => id) ?? []).map(({ id, bounds }) => {
      const transform = `translate(${bounds.x + bounds.width - 14} ${bounds.y + bounds.height - 14})`;
      const frame = svg('rect', { x: -9, y: -9, width: 18, height: 18, rx: 4 });
      const arrow = svg('path', { d: 'M-4 -4L4 4M4 -2V4H-2' });
      return svg('g', { class: 'door', transform, 'data-door': id }, svg('title', {}, 'Open (O)'), frame, arrow);
    }),
};
