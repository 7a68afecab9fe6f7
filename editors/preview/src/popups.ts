// The context menu, and the card that lists problems.
import { button, html } from './dom';
import type { Key } from './keys';
import type { Point, Problem } from './protocol';

export type MenuItem = [content: string | Node, run: () => void];

export class Menu {
  readonly element = html('div', { class: 'popup menu', role: 'menu', hidden: '' });

  /** `home` gets the keyboard back when the menu closes. */
  constructor(private readonly home: HTMLOrSVGElement) {
    this.element.addEventListener('focusout', ({ relatedTarget }) => {
      if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.element.hidden = true;
    });
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  /** `spot` is a point of the window. */
  open(spot: Point, items: MenuItem[]): void {
    const buttons = items.map(([content, run]) => {
      const choose = (): void => {
        this.home.focus();
        run();
      };
      const item = button({ role: 'menuitem' }, choose, content);
      item.addEventListener('pointermove', () => item.focus());
      return item;
    });
    this.element.replaceChildren(...buttons);
    if (buttons.length > 0) showAt(this.element, spot);
    buttons[0]?.focus();
  }

  /** A letter goes to the next item that has a word which begins with it. */
  press({ key }: Key): boolean {
    const items = [...this.element.querySelectorAll('button')];
    const current = items.findIndex((item) => item === document.activeElement);
    const following = [...items.slice(current + 1), ...items.slice(0, current + 1)];
    const words = (item: HTMLElement): string[] => item.textContent.toLowerCase().split(/\s+/);
    const isShared = (word: string): boolean => items.every((item) => words(item).includes(word));
    const fits = (word: string): boolean => word.startsWith(key) && !isShared(word) && !/^an?$/.test(word);
    if (key === 'Enter' || key === ' ') items[current]?.click();
    else if (key === 'Escape' || key === 'Tab') this.home.focus();
    else if (key === 'ArrowDown') following[0]?.focus();
    else if (key === 'ArrowUp') items.at(current - 1)?.focus();
    else following.find((item) => words(item).some(fits))?.focus();
    return true;
  }
}

export class ProblemCard {
  readonly element = html('div', { class: 'popup card', role: 'tooltip', hidden: '' });

  show({ x, y }: Point, problems: Problem[]): void {
    this.element.replaceChildren(...problems.map(problemLine));
    if (problems.length > 0) showAt(this.element, { x: x + 12, y: y + 16 });
    else this.hide();
  }

  hide(): void {
    this.element.hidden = true;
  }
}

export function problemLine({ severity, message, code }: Problem): HTMLElement {
  const text = html('span', {}, message, ' ', html('span', { class: 'code' }, code));
  return html('span', { class: 'problem' }, html('span', { class: `dot ${severity}` }), text);
}

/** Shows a popup at a spot, or as near it as the window allows. */
export function showAt(popup: HTMLElement, { x, y }: Point): void {
  popup.hidden = false;
  popup.style.left = popup.style.top = '0';
  popup.style.left = `${Math.max(4, Math.min(x, innerWidth - popup.offsetWidth - 4))}px`;
  popup.style.top = `${Math.max(4, Math.min(y, innerHeight - popup.offsetHeight - 4))}px`;
}

/** The point of the window at which a popup hangs from `anchor`. */
export function below(anchor: Element): Point {
  const { left, bottom } = anchor.getBoundingClientRect();
  return { x: left, y: bottom + 6 };
}
