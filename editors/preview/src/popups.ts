// The context menu, and the card that lists problems.
import { button, html } from './dom';
import type { Problem } from './protocol';

interface Spot {
  clientX: number;
  clientY: number;
}

export type MenuItem = [content: string | Node, run: () => void];

export class Menu {
  readonly element = html('div', { class: 'popup menu', role: 'menu', hidden: '' });

  constructor() {
    this.element.addEventListener('keydown', (event) => this.#key(event));
    this.element.addEventListener('focusout', ({ relatedTarget }) => {
      if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.close();
    });
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  open(spot: Spot, items: MenuItem[]): void {
    const buttons = items.map(([content, run]) => {
      const choose = (): void => {
        this.close();
        run();
      };
      const item = button({ role: 'menuitem' }, choose, content);
      item.addEventListener('pointerenter', () => item.focus());
      return item;
    });
    this.element.replaceChildren(...buttons);
    showAt(this.element, spot);
    buttons[0]?.focus();
  }

  close(): void {
    this.element.hidden = true;
  }

  #key(event: KeyboardEvent): void {
    const current = document.activeElement;
    const next = {
      ArrowDown: current?.nextElementSibling ?? this.element.firstElementChild,
      ArrowUp: current?.previousElementSibling ?? this.element.lastElementChild,
    }[event.key];
    if (next instanceof HTMLElement) next.focus();
    else if (event.key === 'Escape') this.close();
    else return;
    event.preventDefault();
  }
}

export class ProblemCard {
  readonly element = html('div', { class: 'popup card', role: 'tooltip', hidden: '' });

  show({ clientX, clientY }: Spot, problems: Problem[]): void {
    this.element.replaceChildren(...problems.map(problemLine));
    if (problems.length > 0) showAt(this.element, { clientX: clientX + 12, clientY: clientY + 16 });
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
function showAt(popup: HTMLElement, { clientX, clientY }: Spot): void {
  popup.hidden = false;
  popup.style.left = popup.style.top = '0';
  popup.style.left = `${Math.max(4, Math.min(clientX, innerWidth - popup.offsetWidth - 4))}px`;
  popup.style.top = `${Math.max(4, Math.min(clientY, innerHeight - popup.offsetHeight - 4))}px`;
}
