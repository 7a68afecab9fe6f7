// Two versions of a file: the list of what changed, beside a picture of both that zooms.
import { Camera } from './camera';
import { Canvas } from './canvas';
import { button, html } from './dom';
import { boxAround, grown } from './geometry';
import { iconButton } from './icons';
import { ZOOM_STEP } from './keys';
import type { Difference, Theme } from './protocol';

type Change = Difference['changes'][number];

export function showComparison(parent: HTMLElement, { svg, summary, changes }: Difference, theme: Theme): void {
  const canvas = new Canvas();
  const zoom = html('output', { class: 'zoom' });
  const camera: Camera = new Camera(canvas.element, () => (zoom.value = `${Math.round(camera.zoom * 100)}%`));
  const zoomKeys: Partial<Record<string, () => void>> = {
    '+': () => camera.zoomBy(ZOOM_STEP),
    '-': () => camera.zoomBy(1 / ZOOM_STEP),
    '0': () => camera.fit(),
  };
  const zoomButton = (title: string, icon: string, key: string): HTMLElement =>
    iconButton(title, icon, () => zoomKeys[key]?.(), key);
  const buttons = [
    zoomButton('Zoom out', 'minus', '-'),
    zoom,
    zoomButton('Zoom in', 'plus', '+'),
    zoomButton('Fit', 'fit', '0'),
  ];
  const toolbar = html('header', { class: 'toolbar' }, html('strong', { class: 'trail' }, summary), ...buttons);
  const list = html(
    'ul',
    { class: 'changes', 'aria-label': 'Changes' },
    ...changes.map((change) => row(change, () => zoomTo(canvas, camera, change))),
  );
  list.hidden = changes.length === 0;
  const root = html(
    'div',
    { class: 'bpmn-preview', 'data-theme': theme },
    toolbar,
    html('main', { class: 'comparison' }, list, canvas.element),
  );
  parent.append(root);
  camera.setContent(canvas.show(svg));
  root.addEventListener('keydown', ({ key }) => zoomKeys[key]?.());
  canvas.element.addEventListener(
    'pointermove',
    ({ buttons, movementX, movementY }) => buttons === 1 && camera.panBy(-movementX, -movementY),
  );
}

function row({ change, kind, id, name, properties }: Change, show: () => void): HTMLElement {
  const title = button(
    {},
    show,
    html('span', { class: `dot ${change}` }),
    html(
      'span',
      {},
      html('strong', {}, name ?? id ?? kind),
      ' ',
      html('span', { class: 'code' }, `${kind}, ${change}`),
    ),
  );
  const value = (tag: 'del' | 'ins', text: string | null): HTMLElement[] =>
    text === null ? [] : [html(tag, {}, text || 'present')];
  const shown = change === 'removed' ? [] : properties.filter(({ path }) => change !== 'added' || path !== 'name');
  const details = shown.map((property) =>
    html(
      'p',
      {},
      html('span', { class: 'code' }, property.path),
      ...value('del', property.old),
      ...value('ins', property.new),
    ),
  );
  return html('li', {}, title, ...details);
}

/** The newer version is drawn last, so an element that is in both is shown there. */
function zoomTo(canvas: Canvas, camera: Camera, { id }: Change): void {
  const drawn = canvas.groupOf(id ?? '')?.getBoundingClientRect();
  if (!drawn) return;
  const at = (clientX: number, clientY: number) => camera.pointOf({ clientX, clientY });
  const box = boxAround([at(drawn.left, drawn.top), at(drawn.right, drawn.bottom)]);
  camera.zoomBy(Math.max(1, 1 / camera.zoom));
  camera.bringIntoView(grown(box, 80));
}
