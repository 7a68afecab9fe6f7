// Marks who sets and who reads the chosen variable.
import { html, svg } from '../dom';
import type { MenuItem } from '../popups';
import type { Variable } from '../protocol';
import type { Session } from '../session';
import { addOverlay } from './overlay';

export class VariableMarks {
  /** Says what the colours mean, while a variable is chosen. */
  readonly legend = html('div', { class: 'legend', role: 'status', hidden: '' });
  readonly #redraw: () => void;
  #chosen: Variable | undefined;

  constructor(private readonly session: Session) {
    this.#redraw = addOverlay(session, { name: 'uses', draw: () => this.#draw() });
    session.on('frame', () => void this.#refresh().catch(() => this.clear()));
  }

  async menuItems(): Promise<MenuItem[]> {
    const variables = await this.session.ask('variables', {});
    const items = variables.map((variable): MenuItem => {
      const kind = variable.isInput ? 'input' : variable.type.replace(/^unknown$/, '');
      const line = html('span', {}, variable.name, ' ', html('span', { class: 'code' }, kind));
      return [line, () => this.#choose(variable)];
    });
    if (items.length === 0) return [['No variable is set or read here', () => this.clear()]];
    return this.#chosen ? [['Mark none', () => this.clear()], ...items] : items;
  }

  /** Tells whether there was anything to clear. */
  clear(): boolean {
    const wasChosen = this.#chosen !== undefined;
    this.#choose(undefined);
    return wasChosen;
  }

  async #refresh(): Promise<void> {
    if (!this.#chosen || this.session.staleness !== null) return;
    const variables = await this.session.ask('variables', {});
    this.#choose(variables.find(({ name, scope }) => name === this.#chosen?.name && scope === this.#chosen.scope));
  }

  #choose(variable: Variable | undefined): void {
    this.#chosen = variable;
    this.legend.hidden = variable === undefined;
    const key = (use: string, words: string, ids: string[]): HTMLElement =>
      html('span', { class: use }, `${words} ${ids.length}`);
    const keys = variable ? [key('sets', 'set by', variable.setBy), key('reads', 'read by', variable.readBy)] : [];
    this.legend.replaceChildren(html('strong', {}, variable?.name ?? ''), ...keys);
    this.#redraw();
  }

  #draw(): Node[] {
    const { canvas, scene } = this.session;
    const mark = (use: string, ids: string[] = []): Node[] =>
      scene.all(ids).map(({ id }) => svg('g', { class: use, 'data-use': id }, ...canvas.outlines([id])));
    return [...mark('sets', this.#chosen?.setBy), ...mark('reads', this.#chosen?.readBy)];
  }
}
