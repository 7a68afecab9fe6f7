// Ties a run to the picture: its marks, its panel, and what clicks and keys do while it is shown.
import { html, prose } from '../dom';
import { distance } from '../geometry';
import { icon } from '../icons';
import type { Key } from '../keys';
import { addOverlay } from '../overlays/overlay';
import type { Pointer } from '../pointer';
import { below, type Menu, type MenuItem } from '../popups';
import type { Point } from '../protocol';
import type { Session } from '../session';
import { colourPath, drawMarks, type Option, optionsByElement, optionsOf, usualOption } from './marks';
import { Motion } from './motion';
import { Panel } from './panel';
import { type Change, Player } from './player';
import type { Offer } from './protocol';

/** In screen pixels. A press that moves further pans the view. */
const STEADY = 4;

export class Play {
  readonly player: Player;
  readonly panel: Panel;
  readonly #redraw: () => void;
  readonly #motion: Motion;
  #path = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly menu: Menu,
    private readonly pointer: Pointer,
  ) {
    const player = (this.player = new Player(session));
    this.panel = new Panel(session, player);
    this.#redraw = addOverlay(session, { name: 'run', draw: () => drawMarks(session, player) });
    this.#motion = new Motion(session);
    player.onChange((change) => this.#show(change));
    session.on('frame', () => colourPath(session, player.snapshot));
    session.on('selection', () => this.panel.highlight(this.#selectedOffers()));
    this.#listenToPointer();
  }

  toggle(): void {
    if (this.player.played) this.player.close();
    else this.player.open();
  }

  /** A key while the panel has the keyboard. The browser gets all others, so that fields and Tab work. */
  pressInPanel({ key, ctrlKey, metaKey }: Key): boolean {
    const isPlainControl = document.activeElement?.matches('button, input');
    if (key === 'Escape') this.panel.leave();
    else if (key === 'Enter' && (ctrlKey || metaKey || isPlainControl)) this.panel.submit();
    else return false;
    return true;
  }

  pressOnCanvas({ key, shiftKey, ctrlKey, metaKey, altKey }: Key): boolean {
    const { player, session } = this;
    const whilePlaying = {
      ' ': () => this.#goOn(),
      Enter: () => this.#goOn(),
      Backspace: () => (shiftKey ? player.stepForward() : player.stepBack()),
      Home: () => player.restart(),
      F2: () => this.panel.focus(),
    };
    const actions: Partial<Record<string, () => void>> = {
      ...(player.played ? whilePlaying : { ' ': () => player.open() }),
      ...(player.isOpen && session.selected.length === 0 ? { Escape: () => player.close() } : {}),
    };
    const action = ctrlKey || metaKey || altKey ? undefined : actions[key];
    action?.();
    return action !== undefined;
  }

  #show(change: Change): void {
    const { snapshot, played } = this.player;
    this.#motion.stop();
    // What was answered must not keep the keys from what waits next.
    if (change === 'forward' && this.#selectedOffers().length === 0) this.session.select([]);
    this.panel.show(change);
    colourPath(this.session, snapshot);
    this.#redraw();
    if (change === 'forward' && played) this.#motion.start(played.journey, this.#path);
    this.#path = new Set(snapshot?.path);
    if (change !== 'other') void this.#followTokens();
  }

  /** Keeps what matters most in view. The plane changes only if this one shows nothing of the run. */
  async #followTokens(): Promise<void> {
    const { session } = this;
    const { offers, snapshot } = this.player;
    const spots = [...offers.filter(({ tone }) => tone !== 'side'), ...(snapshot?.tokens ?? [])];
    const drawn = (): string[] => spots.flatMap(({ elements }) => session.canvas.firstDrawn(elements) ?? []);
    const plane = spots[0]?.plane;
    if (plane && session.picture && drawn().length === 0) await session.openPlane(plane);
    const figure = session.scene.get(drawn()[0]);
    if (figure) session.camera.bringIntoView(figure.bounds);
  }

  #optionsAt(id: string | undefined): Option[] {
    return optionsByElement(this.session, this.player).get(id ?? '') ?? [];
  }

  /** Also those of its own offers whose buttons stand elsewhere, as that of an error does. */
  #allOptionsAt(id: string): Option[] {
    const own = this.player.offers.filter(({ elements }) => this.session.canvas.firstDrawn(elements) === id);
    return [...own.flatMap(optionsOf), ...this.#optionsAt(id).filter(({ offer }) => !own.includes(offer))];
  }

  #selectedOffers(): Offer[] {
    const { only } = this.session;
    return only ? this.#allOptionsAt(only.id).map(({ offer }) => offer) : [];
  }

  /** Answers what waits at the selected element, or else what has waited longest. */
  #goOn(): void {
    const { canvas, only } = this.session;
    const here = only ? this.#allOptionsAt(only.id) : [];
    const oldest = this.player.offers.find(({ tone }) => tone !== 'side');
    const options = here.length === 0 && oldest ? optionsOf(oldest) : here;
    const drawn = canvas.groupOf(canvas.firstDrawn(options[0]?.offer.elements ?? []) ?? '');
    this.#use(options, below(drawn ?? this.panel.element));
  }

  #use(options: Option[], at: Point): void {
    const usual = usualOption(options);
    if (usual) this.player.answer(usual.offer, usual.action.answer);
    else this.#offer(options, at);
  }

  /** Opens a menu of the options. Each example of an offer is one more way to do its first action. */
  #offer(options: Option[], at: Point): void {
    const isMixed = options.some(({ offer }) => offer !== options[0]?.offer);
    const items = options.flatMap(({ offer, action }): MenuItem[] => {
      const isInside = isMixed || offer.file !== null;
      const item = (detail: string, variables?: string): MenuItem => [
        html(
          'span',
          { class: 'choice' },
          icon(action.icon),
          html('span', {}, ...prose(`${isInside ? `${offer.title}: ` : ''}${action.title}`), detail),
        ),
        () => this.player.answer(offer, action.answer, variables),
      ];
      const examples = action === offer.actions[0] ? offer.examples : [];
      const others = examples.map(({ title, variables }) => item(` (${title})`, variables));
      return examples.some(({ variables }) => variables === this.player.variablesFor(offer))
        ? others
        : [item(''), ...others];
    });
    if (items.length > 0) this.menu.open(at, items);
  }

  /** A click on a button does the usual thing, and one on its element offers all. */
  #listenToPointer(): void {
    const canvas = this.session.canvas.element;
    const buttonOf = ({ target }: Event): string | undefined =>
      target instanceof Element ? target.closest<SVGElement>('.go')?.dataset.at : undefined;
    let pressed = { x: 0, y: 0 };
    const press = (event: PointerEvent): void => {
      pressed = { x: event.clientX, y: event.clientY };
      if (buttonOf(event) !== undefined) event.stopPropagation();
    };
    canvas.addEventListener('pointerdown', press, { capture: true });
    canvas.addEventListener('click', (event) => {
      const at = { x: event.clientX, y: event.clientY };
      const isPlain = event.detail < 2 && !event.shiftKey && !event.ctrlKey && !event.metaKey;
      if (!this.player.played || !isPlain || distance(at, pressed) >= STEADY) return;
      const [button, hit] = [buttonOf(event), this.pointer.hitOf(event)];
      const isDoor = event.target instanceof Element && event.target.closest('.door') !== null;
      if (button !== undefined) this.#use(this.#optionsAt(button), at);
      else if (hit && hit.part !== 'inside' && !isDoor) this.#offer(this.#allOptionsAt(hit.figure.id), at);
    });
  }
}
