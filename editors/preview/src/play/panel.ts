// The panel beside the picture: what waits, why the run went as it did, and its variables.
import { actionButton, html, prose } from '../dom';
import { iconButton } from '../icons';
import type { Session } from '../session';
import { card } from './card';
import type { Change, Player } from './player';
import type { Offer, Scope, Snapshot } from './protocol';

const STATES = { completed: 'Completed', terminated: 'Terminated', waiting: 'Waiting', incident: 'Incident' };

export class Panel {
  readonly element = html('aside', { class: 'run-panel', 'aria-label': 'Run', tabindex: -1, hidden: '' });
  readonly #state = html('span', { class: 'state', role: 'status' });
  readonly #now = html('div', { class: 'now' });
  readonly #why = html('div');
  readonly #scopes = html('div', { class: 'scopes' });
  readonly #story = html('ol');
  readonly #history = html('details', { class: 'story' }, html('summary', {}, 'Path'), this.#story);
  readonly #name = html('input', { 'aria-label': 'Name of the test case' });
  readonly #saving = html('div', { class: 'saving actions', hidden: '' });
  readonly #buttons: Record<'restart' | 'back' | 'forward' | 'save', HTMLButtonElement>;
  /** The values that were shown last, to mark those that change. */
  #values = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly player: Player,
  ) {
    this.#buttons = {
      restart: iconButton('Restart', 'restart', () => player.restart(), 'Home'),
      back: iconButton('Step back', 'back', () => player.stepBack(), 'Backspace'),
      forward: iconButton('Step forward', 'forward', () => player.stepForward(), 'Shift+Backspace'),
      save: iconButton('Save as a test case', 'flask', () => this.#askForName()),
    };
    const close = iconButton('Close the run', 'close', () => player.close(), 'Escape');
    this.#saving.append(
      this.#name,
      actionButton({}, () => this.#save(), 'Save the test case'),
    );
    this.element.append(
      html('header', {}, this.#state, ...Object.values(this.#buttons), close),
      this.#saving,
      html('div', { class: 'columns' }, this.#now, html('div', {}, this.#why, this.#scopes, this.#history)),
    );
  }

  get hasFocus(): boolean {
    return this.element.contains(document.activeElement);
  }

  show(change: Change): void {
    const { played, shown, snapshot, isOpen, canStepBack, canStepForward } = this.player;
    const [focused, hadFocus] = [document.activeElement, this.hasFocus];
    const opened = [...this.#now.querySelectorAll<HTMLElement>('.offer:has([open])')].map((it) => it.dataset.offer);
    const isOpened = ({ key }: Offer, index: number): boolean =>
      index === 0 || (change === 'other' && opened.includes(key));
    this.element.hidden = !isOpen;
    this.element.dataset.state = snapshot?.state ?? 'ready';
    this.#state.textContent = this.#state.title =
      shown?.caption ?? (snapshot ? STATES[snapshot.state] : 'Ready to start');
    const enabled = { restart: canStepBack, back: canStepBack, forward: canStepForward, save: snapshot !== undefined };
    for (const [name, button] of Object.entries(this.#buttons))
      [button.hidden, button.ariaDisabled] = [!played, String(!enabled[name as keyof typeof enabled])];
    this.#saving.hidden ||= change !== 'other' || !played;
    this.#now.replaceChildren(...this.#present(isOpened));
    this.#why.replaceChildren(
      ...list('Why', 'reasons', snapshot?.reasons),
      ...list('Notes', 'remarks', snapshot?.notes),
    );
    this.#showVariables(snapshot?.scopes ?? []);
    this.#showStory(snapshot?.story ?? []);
    if (change !== 'other') this.#now.parentElement?.scrollTo(0, 0);
    if (hadFocus && !(isOpen && focused?.isConnected)) this.#refocus(change === 'other' ? focused : null);
  }

  /** Marks the cards of these offers, and opens the first. */
  highlight(offers: Offer[]): void {
    const cards = [...this.#now.querySelectorAll<HTMLElement>('.offer')];
    const chosen = cards.filter((it) =>
      it.classList.toggle(
        'selected',
        offers.some(({ key }) => key === it.dataset.offer),
      ),
    );
    chosen[0]?.querySelector('details')?.setAttribute('open', '');
    chosen[0]?.scrollIntoView({ block: 'nearest' });
  }

  /** Gives the keyboard to the variables of the marked card, or else to the first control that a card has. */
  focus(): void {
    const card = this.#now.querySelector('.selected') ?? this.#now;
    (card.querySelector<HTMLElement>('[open] textarea, input, .actions button') ?? this.element).focus();
  }

  /** Enter, in a field or on a button. In the variables, it is the card's first button that is meant. */
  submit(): void {
    const focused = document.activeElement;
    if (focused === this.#name) this.#save();
    else if (focused instanceof HTMLButtonElement) focused.click();
    else focused?.closest('.offer')?.querySelector<HTMLElement>('.actions button')?.click();
  }

  /** Leaves the panel for the picture. */
  leave(): void {
    this.#saving.hidden = true;
    this.session.canvas.element.focus();
  }

  #present(isOpened: (offer: Offer, index: number) => boolean): HTMLElement[] {
    const { session, player } = this;
    const { played, snapshot, offers } = player;
    const [skipped, unlisted] = [played?.skipped.length ?? 0, played?.unlisted ?? 0];
    const cards = offers.map((offer, index) =>
      card(player, offer, isOpened(offer, index), () => session.inTurn(() => session.goTo(offer))),
    );
    const edit = `Since the edit, ${skipped === 1 ? 'one of your steps does' : `${skipped} of your steps do`} not fit.`;
    // A token may wait for another that never comes, which no card can answer.
    const isUnanswerable = offers.every(({ tone }) => tone === 'side');
    return [
      ...(skipped > 0 ? [html('p', { class: 'skipped', role: 'status' }, edit)] : []),
      ...list('Where the tokens are', 'waiting', isUnanswerable ? snapshot?.waiting : []),
      ...cards,
      ...(unlisted > 0 ? [html('p', { class: 'quiet' }, `${unlisted} more are not listed.`)] : []),
    ];
  }

  #showVariables(scopes: Scope[]): void {
    const [old, values] = [this.#values, (this.#values = new Set())];
    const sections = scopes.flatMap(({ title, variables }) => {
      const rows = variables.map(([name, value]) => {
        const entry = JSON.stringify([title, name, value]);
        values.add(entry);
        return html('div', old.has(entry) ? {} : { class: 'changed' }, html('dt', {}, name), html('dd', {}, value));
      });
      const content = rows.length > 0 ? html('dl', {}, ...rows) : html('p', { class: 'quiet' }, 'None is set.');
      return [html('h4', {}, ...prose(title)), content];
    });
    this.#scopes.replaceChildren(...(scopes.length > 0 ? [html('h3', {}, 'Variables')] : []), ...sections);
  }

  #showStory(story: Snapshot['story']): void {
    const lines = story.map(({ depth, text }) => {
      const line = html('li', {}, ...prose(text));
      line.style.setProperty('--depth', String(depth));
      return line;
    });
    this.#story.replaceChildren(...lines);
    this.#history.hidden = lines.length === 0;
  }

  /** The control that had the keyboard is gone. Its successor gets it, or else the next thing to do. */
  #refocus(old: Element | null): void {
    if (!this.player.isOpen) {
      this.leave();
      return;
    }
    const name = old instanceof HTMLElement ? old.dataset.focus : undefined;
    const controls = [...this.#now.querySelectorAll<HTMLElement>('[data-focus]')];
    const same = controls.find(({ dataset }) => dataset.focus === name);
    const next = this.#now.querySelector<HTMLElement>('.offer:not(.side) :is(input, .actions button)');
    (same ?? next ?? this.element).focus();
    if (same instanceof HTMLTextAreaElement && old instanceof HTMLTextAreaElement)
      same.setSelectionRange(old.selectionStart, old.selectionEnd);
  }

  #askForName(): void {
    if (!this.player.snapshot) return;
    [this.#saving.hidden, this.#name.value] = [false, this.player.played?.name ?? ''];
    this.#name.focus();
    this.#name.select();
  }

  #save(): void {
    this.player.save(this.#name.value);
    this.leave();
  }
}

function list(title: string, name: string, lines: string[] = []): HTMLElement[] {
  const items = lines.map((line) => html('li', {}, ...prose(line)));
  return items.length > 0 ? [html('h3', {}, title), html('ul', { class: name }, ...items)] : [];
}
