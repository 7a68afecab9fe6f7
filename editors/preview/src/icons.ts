// The pictures on buttons, each in a square of 20. The server names those of the pad's tools.
import { button, svg } from './dom';

const circle = (radius: number): string =>
  `M${10 - radius} 10a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

const TASK = 'M4 4h12a2.5 2.5 0 0 1 2.5 2.5v7a2.5 2.5 0 0 1-2.5 2.5H4a2.5 2.5 0 0 1-2.5-2.5v-7A2.5 2.5 0 0 1 4 4Z';
const GATEWAY = 'M10 1.5l8.5 8.5-8.5 8.5L1.5 10Z';
const ENVELOPE = 'M6.5 7.5h7v5h-7ZM6.5 7.5L10 10.5l3.5-3';
const RINGS = circle(8.5) + circle(6.5);
const POOL = 'M1.5 4h17v12h-17Z';

const PATHS: Partial<Record<string, string>> = {
  task: TASK,
  userTask: `${TASK}M8.3 8.3a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0M6.5 13.5c.5-3 6.5-3 7 0`,
  serviceTask: `${TASK}${circle(2.2)}M10 6.3v1.3M10 12.4v1.3M6.3 10h1.3M12.4 10h1.3M7.4 7.4l.9.9M11.7 11.7l.9.9M12.6 7.4l-.9.9M8.3 11.7l-.9.9`,
  businessRuleTask: `${TASK}M6 7h8v6H6ZM6 9.2h8M8.7 9.2V13`,
  scriptTask: `${TASK}M6.5 7.5h7M6.5 10h5M6.5 12.5h6`,
  sendTask: `${TASK}M6 10h8M11.5 7.5L14 10l-2.5 2.5`,
  receiveTask: TASK + ENVELOPE,
  manualTask: `${TASK}M6.5 9l2-2h2M8.5 9h5.5M8.5 11h5M6.5 9v4h6`,
  callActivity: `${TASK}M4.5 6.2h11v7.6h-11Z`,
  subProcess: `${TASK}M7 10h6v6M7 10v6M10 11.5v3M8.5 13h3`,
  eventSubProcess: `${TASK}M4.5 10a2.3 2.3 0 1 0 4.6 0a2.3 2.3 0 1 0-4.6 0`,
  exclusiveGateway: `${GATEWAY}M7.7 7.7l4.6 4.6M12.3 7.7l-4.6 4.6`,
  parallelGateway: `${GATEWAY}M10 6.5v7M6.5 10h7`,
  inclusiveGateway: GATEWAY + circle(3.2),
  eventBasedGateway: `${GATEWAY}M10 6.8l3.1 2.3-1.2 3.6H8.1L6.9 9.1Z`,
  startEvent: circle(7.5),
  endEvent: circle(7.7) + circle(7) + circle(6.3),
  intermediateCatchEvent: RINGS,
  intermediateThrowEvent: RINGS,
  boundaryEvent: RINGS,
  message: ENVELOPE,
  timer: 'M10 6v4l2.5 1.5',
  signal: 'M10 6l3.5 6.3h-7Z',
  error: 'M6.5 13l2-6 3 3.5 2-3.5-2 6-3-3.5Z',
  escalation: 'M10 6l3 7.5-3-2.5-3 2.5Z',
  terminate: circle(3) + circle(2) + circle(1),
  participant: `${POOL}M5.5 4v12`,
  lane: `${POOL}M5.5 4v12M5.5 10h13`,
  blackBox: 'M1.5 6.5h17v7h-17Z',
  textAnnotation: 'M8 3.5H4v13h4M8 7.5h8M8 10h8M8 12.5h5',
  dataObject: 'M5 2.5h6.5L15 6v11.5H5ZM11.5 2.5V6H15',
  dataStore: 'M4 5c0-3 12-3 12 0v10c0 3-12 3-12 0ZM4 5c0 3 12 3 12 0',
  condition: 'M7 3.5c-3 0-.5 6.5-3.5 6.5 3 0 .5 6.5 3.5 6.5M13 3.5c3 0 .5 6.5 3.5 6.5-3 0-.5 6.5-3.5 6.5',
  connect: 'M3.5 16.5l12.5-12.5M9.5 4H16v6.5',
  type: 'M4 7h12M13 4l3 3-3 3M16 13H4M7 10l-3 3 3 3',
  template: 'M7 2.5V6M13 2.5V6M4.5 6h11v3a5.5 5.5 0 0 1-11 0ZM10 14.5v3',
  more: 'M10 4v12M4 10h12',
  remove: 'M3.5 5.5h13M8 5.5V3h4v2.5M5.5 5.5l.7 11.5h7.6l.7-11.5M8.5 8.5V14M11.5 8.5V14',
  actions: 'M7.5 14.5c0-2.5-2.5-3-2.5-6.5a5 5 0 0 1 10 0c0 3.5-2.5 4-2.5 6.5ZM8.3 17.3h3.4',
  source: 'M6.5 6L2.5 10l4 4M13.5 6l4 4-4 4M11.3 4.5l-2.6 11',
  undo: 'M7 4L3.5 7.5 7 11M3.5 7.5H12a4.2 4.2 0 0 1 0 8.4H8',
  redo: 'M13 4l3.5 3.5L13 11M16.5 7.5H8a4.2 4.2 0 0 0 0 8.4h4',
  search: 'M3.5 8.5a5 5 0 1 0 10 0a5 5 0 1 0-10 0M12.2 12.2L17 17',
  variables: 'M5.5 3.5c-3 4-3 9 0 13M14.5 3.5c3 4 3 9 0 13M7.5 7l5 6M12.5 7l-5 6',
  minus: 'M4 10h12',
  plus: 'M4 10h12M10 4v12',
  fit: 'M3 7.5V3h4.5M12.5 3H17v4.5M17 12.5V17h-4.5M7.5 17H3v-4.5',
  down: 'M5.5 8l4.5 4.5L14.5 8',
  play: 'M6.5 4l9 6-9 6Z',
  done: 'M4 10.5l4 4 8-9',
  close: 'M5 5l10 10M15 5L5 15',
  letter: 'M3.5 5.5h13v9h-13ZM3.5 5.5l6.5 5.5 6.5-5.5',
  beacon: 'M10 3l6.5 12h-13Z',
  clock: `${circle(7)}M10 6v4l2.5 1.5`,
  bolt: 'M11.5 2.5L5 11h4.5l-1 6.5L15 9h-4.5Z',
  restart: 'M4 10a6 6 0 1 0 2-4.5L3.5 8M3.5 4v4h4',
  back: 'M15 4.5L7.5 10l7.5 5.5ZM4.5 4.5v11',
  forward: 'M5 4.5l7.5 5.5L5 15.5ZM15.5 4.5v11',
  flask: 'M7 3h6M8.3 3v5L4 15.5A1 1 0 0 0 5 17h10a1 1 0 0 0 1-1.5L11.7 8V3M6 12.5h8',
  help: 'M6.8 7.2a3.2 3.2 0 1 1 4.9 2.7C10.6 10.6 10 11.2 10 12.8M10 16v.1',
};

/** A name such as `endEvent:error` lays two pictures over each other. */
export function iconPath(name: string): string {
  return name
    .split(':')
    .map((part) => PATHS[part] ?? '')
    .join('');
}

export function icon(name: string): SVGSVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 20 20' }, svg('path', { d: iconPath(name) }));
}

export function iconButton(title: string, name: string, onClick: () => void, key?: string | null): HTMLButtonElement {
  return button({ title: key ? `${title} (${key})` : title, 'aria-label': title }, onClick, icon(name));
}
