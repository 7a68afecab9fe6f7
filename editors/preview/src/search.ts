// Finds an element of any plane by its name or id.
import { html } from './dom';
import type { Key } from './keys';
import type { Match } from './protocol';
import type { Session } from './session';

export class Search {
  readonly #input = html('input', {
    type: 'text',
    role: 'searchbox',
    placeholder: 'Name or id',
    'aria-label': 'Search by name or id',
  });
  readonly #list = html('div', { role: 'listbox', 'aria-label': 'Matches' });
  readonly element = html('search', { class: 'search', hidden: '' }, this.#input, this.#list);
  #matches: Match[] = [];
  #current = 0;
  #searching = Promise.resolve();

  constructor(private readonly session: Session) {
    this.#input.addEventListener('input', () => this.#find());
    this.#input.addEventListener('blur', () => (this.element.hidden = true));
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  open(): void {
    this.element.hidden = false;
    this.#input.focus();
    this.#input.select();
    this.#find();
  }

  press({ key }: Key): boolean {
    if (key === 'ArrowDown' || key === 'ArrowUp') this.#mark(this.#current + (key === 'ArrowDown' ? 1 : -1));
    else if (key === 'Enter') this.#choose();
    else if (key === 'Escape') this.session.canvas.element.focus();
    else return false;
    return true;
  }

  #find(): void {
    const text = this.#input.value.trim();
    const found = text === '' ? Promise.resolve([]) : this.session.ask('matches', { text });
    const show = (matches: Match[]): void => {
      if (text !== this.#input.value.trim()) return;
      const none = text !== '' && matches.length === 0 ? [html('p', {}, 'Nothing has this name or id.')] : [];
      this.#matches = matches;
      this.#list.replaceChildren(...matches.map((match, index) => this.#option(match, index)), ...none);
      this.#mark(0);
    };
    this.#searching = found.then(show, (error: unknown) => this.session.complain(error));
  }

  #option({ title, id }: Match, index: number): HTMLElement {
    const option = html('div', { role: 'option' }, html('span', {}, title), html('span', { class: 'code' }, id));
    option.addEventListener('mousedown', (event) => {
      event.preventDefault();
      this.#mark(index);
      this.#choose();
    });
    return option;
  }

  #mark(index: number): void {
    this.#current = (index + this.#matches.length) % Math.max(1, this.#matches.length);
    for (const [other, option] of [...this.#list.children].entries())
      option.ariaSelected = String(other === this.#current);
    this.#list.children[this.#current]?.scrollIntoView({ block: 'nearest' });
  }

  #choose(): void {
    this.session.canvas.element.focus();
    this.session.inTurn(async () => {
      await this.#searching;
      const match = this.#matches[this.#current];
      if (match) await this.session.goTo(match.spot);
    });
  }
}
