// The card of one offer: what waits, the variables to answer with, and the buttons that do so.
import { actionButton, button, html, prose } from '../dom';
import { icon } from '../icons';
import type { Player } from './player';
import type { Action, Offer } from './protocol';

const MOST_ROWS = 10;

/** `data-focus` names each control, so that it gets the keyboard back when the card is made anew. */
export function card(player: Player, offer: Offer, isOpen: boolean, show: () => void): HTMLElement {
  const refusal = player.refusal?.key === offer.key ? player.refusal.reason : undefined;
  const title = button({ class: 'title', title: 'Show it in the picture' }, show, ...prose(offer.title));
  const file = offer.file === null ? [] : [html('p', { class: 'quiet' }, `in ${offer.file}`)];
  return html(
    'section',
    { class: `offer ${offer.tone}`, 'data-offer': offer.key, 'aria-label': offer.title },
    title,
    ...file,
    html('p', {}, ...prose(offer.text)),
    ...(offer.variables === null ? [] : [variables(player, offer, isOpen || refusal !== undefined)]),
    ...(refusal === undefined ? [] : [html('p', { class: 'refusal', role: 'alert' }, ...prose(refusal))]),
    ...actions(player, offer),
  );
}

function variables(player: Player, offer: Offer, isOpen: boolean): HTMLElement {
  const field = html('textarea', { 'aria-label': 'Variables as JSON', spellcheck: 'false', 'data-focus': offer.key });
  const gist = html('code');
  const show = (): void => {
    field.rows = Math.min(MOST_ROWS, field.value.split('\n').length);
    gist.textContent = field.value;
    for (const [index, chip] of examples.entries())
      chip.ariaPressed = String(offer.examples[index]?.variables === field.value);
  };
  const write = (text: string): void => {
    field.value = text;
    field.dispatchEvent(new Event('input'));
  };
  const examples = offer.examples.map(({ title, variables }) => button({}, () => write(variables), title));
  const inputs = offer.inputs.map(([name, value]) => {
    const add = (): void => {
      const [text, start, end] = withVariable(field.value, name, value);
      write(text);
      field.focus();
      field.setSelectionRange(start, end);
    };
    return button({}, add, name);
  });
  field.value = player.variablesFor(offer);
  field.addEventListener('input', () => {
    player.drafts.set(offer.key, field.value);
    show();
  });
  show();
  const chips = (label: string, all: HTMLElement[]): HTMLElement[] =>
    all.length > 0 ? [html('div', { class: 'chips', role: 'group', 'aria-label': label }, label, ...all)] : [];
  const summary = html('summary', {}, 'With ', gist);
  return html(
    'details',
    isOpen ? { open: '' } : {},
    summary,
    field,
    ...chips('Leads to', examples),
    ...chips('Add', inputs),
  );
}

/** The text with this variable in it, and the place of its value. What the user typed stays as it is. */
function withVariable(text: string, name: string, value: string): [string, number, number] {
  const key = `${JSON.stringify(name)}: `;
  if (text.includes(key)) return [text, text.indexOf(key) + key.length, text.indexOf(key) + key.length];
  const open = text.trim().replace(/\s*}$/, '') || '{';
  const before = `${open}${/[{,]$/.test(open) ? '' : ','}\n  ${key}`;
  return [`${before}${value}\n}`, before.length, before.length + value.length];
}

function actions(player: Player, offer: Offer): HTMLElement[] {
  const use = ({ title, icon: name, answer }: Action): HTMLButtonElement =>
    actionButton(
      { 'data-focus': `${offer.key} ${title}` },
      () => player.answer(offer, answer),
      icon(name),
      html('span', {}, ...prose(title)),
    );
  const row = (...buttons: HTMLElement[]): HTMLElement => html('div', { class: 'actions' }, ...buttons);
  const options = offer.actions.filter(({ answer }) => answer.ids);
  const [first] = options;
  if (!offer.allowsSeveral || !first || options.length < 2) return [row(...offer.actions.map(use))];

  const boxes = options.map(() => html('input', { type: 'checkbox' }));
  const ids = (): string[] => options.flatMap(({ answer }, index) => (boxes[index]?.checked && answer.ids) || []);
  const together = actionButton(
    { disabled: '' },
    () => player.answer(offer, { ...first.answer, ids: ids() }),
    icon('play'),
    'Go on with these',
  );
  const list = html(
    'div',
    { class: 'options' },
    ...options.map(({ title }, index) => html('label', {}, boxes[index] ?? '', title)),
  );
  list.addEventListener('change', () => (together.disabled = ids().length === 0));
  return [list, row(together, ...offer.actions.filter(({ answer }) => !answer.ids).map(use))];
}
