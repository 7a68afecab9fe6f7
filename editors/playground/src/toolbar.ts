// The strip at the top of the page.
import type { Settings } from 'bpmn-lsp-wasm';
import { button, html } from 'bpmn-preview/dom';
import { type Example, EXAMPLES } from './examples';

export interface Commands {
  openExample(example: Example): void;
  chooseProfile(profile: Settings['profile']): void;
  fixAll(): void;
  layOut(): void;
  open(): void;
  save(): void;
  saveSvg(): void;
  switchTheme(): void;
}

const PROFILES = [
  ['auto', 'Engine: as the file says'],
  ['none', 'No engine'],
  ['c7', 'Camunda 7'],
  ['c8', 'Camunda 8'],
  ['flowable', 'Flowable'],
] as const;

export function toolbar(commands: Commands): HTMLElement {
  // The list goes back to its heading, so that an example can be opened again.
  const examples = select('Examples', ['Examples…', ...EXAMPLES.map(({ title }) => title)], (index) => {
    const example = EXAMPLES[index - 1];
    examples.selectedIndex = 0;
    if (example) commands.openExample(example);
  });
  const titles = PROFILES.map(([, title]) => title);
  return html(
    'header',
    { class: 'bar' },
    html('h1', {}, 'bpmn-lsp ', html('span', {}, 'playground')),
    examples,
    select('Engine', titles, (index) => commands.chooseProfile(PROFILES[index]?.[0])),
    button({ title: 'Apply the fixes that cannot change how the process runs' }, () => commands.fixAll(), 'Safe fixes'),
    button({ title: 'Draw the whole file anew' }, () => commands.layOut(), 'Lay out'),
    html('span', { class: 'gap' }),
    button({ title: 'Or drop a file on the page. It stays in your browser' }, () => commands.open(), 'Open…'),
    button({}, () => commands.save(), 'Download'),
    button({ title: 'Download the picture' }, () => commands.saveSvg(), 'SVG'),
    button({ title: 'Light or dark', 'aria-label': 'Light or dark' }, () => commands.switchTheme(), '◐'),
  );
}

/** What a first visitor needs to know. */
export function introduction(): HTMLElement {
  const words =
    'bpmn-lsp checks BPMN 2.0 files as a compiler checks code. Edit the XML or model in the picture, and the other follows. Your files stay in this browser.';
  const close = button({ title: 'Hide this', 'aria-label': 'Hide this' }, () => element.remove(), '×');
  const element = html('aside', { class: 'introduction' }, html('p', {}, words), close);
  return element;
}

function select(label: string, titles: string[], onChoice: (index: number) => void): HTMLSelectElement {
  const element = html('select', { 'aria-label': label }, ...titles.map((title) => html('option', {}, title)));
  element.addEventListener('change', () => onChoice(element.selectedIndex));
  return element;
}
