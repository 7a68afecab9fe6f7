// The run that is shown: one that the user plays here, or one that the host sends. The server keeps no run. It is
// told all moves each time, so a step back is a move less.
import type { Session } from '../session';
import type { Answer, Move, Offer, Played, ShownRun, Snapshot } from './protocol';

/** A move forward is the only change that tokens travel for. */
export type Change = 'forward' | 'back' | 'other';

export class Player {
  /** Defined while the user plays. */
  played: Played | undefined;
  shown: ShownRun | undefined;
  /** Why the last move was refused. */
  refusal: { key: string; reason: string } | undefined;
  /** What the user has typed for each offer. */
  readonly drafts = new Map<string, string>();

  readonly #listeners: ((change: Change) => void)[] = [];
  #moves: Move[] = [];
  /** The moves that were taken back, in their order. */
  #undone: Move[] = [];

  constructor(private readonly session: Session) {
    session.on('frame', () => void this.#followFile().catch((error: unknown) => session.complain(error)));
    session.on('run', (run) => {
      if (run) this.close();
      this.shown = run ?? undefined;
      this.#tell('back');
    });
    session.on('replaced', () => {
      this.close();
      this.#undone = [];
      this.drafts.clear();
    });
  }

  get snapshot(): Snapshot | undefined {
    return this.played?.snapshot ?? this.shown?.snapshot;
  }

  get offers(): Offer[] {
    return this.played?.offers ?? [];
  }

  get isOpen(): boolean {
    return this.played !== undefined || this.shown !== undefined;
  }

  get canStepBack(): boolean {
    return this.#done.length > 0;
  }

  get canStepForward(): boolean {
    return this.#undone.length > 0;
  }

  onChange(listener: (change: Change) => void): void {
    this.#listeners.push(listener);
  }

  /** A process that has one start and takes nothing starts at once. */
  open(): void {
    this.session.inTurn(async () => {
      if (this.played) return;
      this.#accept([], await this.#ask([]), 'back');
      const [only, ...others] = this.offers;
      const [start] = only?.actions ?? [];
      if (only && start && others.length === 0 && only.inputs.length === 0 && this.variablesFor(only) === '{}')
        await this.#make({ at: only.key, answer: start.answer, variables: '{}' });
    });
  }

  /** The moves stay, to be stepped through again. */
  close(): void {
    if (!this.isOpen) return;
    this.#takeBack(this.#done);
    [this.#moves, this.played, this.shown, this.refusal] = [[], undefined, undefined, undefined];
    this.session.setPlaying(false);
    this.#tell('other');
  }

  variablesFor(offer: Offer): string {
    return offer.variables === null ? '' : (this.drafts.get(offer.key) ?? offer.variables);
  }

  answer(offer: Offer, answer: Answer, variables = this.variablesFor(offer)): void {
    // A second click may come before the first is answered, and is not meant for the next offer of the same key.
    if (!this.session.isBusy) this.session.inTurn(() => this.#make({ at: offer.key, answer, variables }));
  }

  stepBack(): void {
    this.#rewind(-1);
  }

  restart(): void {
    this.#rewind(0);
  }

  stepForward(): void {
    this.session.inTurn(async () => {
      const [next] = this.#undone;
      if (next && this.played) await this.#make(next);
    });
  }

  save(name: string): void {
    this.session.inTurn(async () => {
      const { note } = await this.session.host.ask('record', { moves: this.#done, name });
      this.session.say(note);
    });
  }

  /** The moves that fit the file as it is now. The others are kept until the next move, as the edit may be undone. */
  get #done(): Move[] {
    return this.#moves.filter((_, index) => !this.played?.skipped.some((skipped) => skipped.index === index));
  }

  async #make(move: Move): Promise<void> {
    const [before, moves] = [this.#moves, [...this.#done, move]];
    const played = await this.#ask(moves);
    if (before !== this.#moves) return;
    const refused = played.skipped.find(({ index }) => index === moves.length - 1);
    if (refused) {
      this.refusal = { key: move.at, reason: refused.reason };
      if (!this.offers.some(({ key }) => key === move.at)) this.session.complain(refused.reason);
      this.#tell('other');
      return;
    }
    this.#undone = JSON.stringify(this.#undone[0]) === JSON.stringify(move) ? this.#undone.slice(1) : [];
    this.drafts.delete(move.at);
    this.#accept(moves, played, 'forward');
  }

  /** Keeps the moves before `end`, which counts as in `slice`. */
  #rewind(end: number): void {
    this.session.inTurn(async () => {
      const [before, done] = [this.#moves, this.#done];
      if (!this.played || before.length === 0) return;
      const played = await this.#ask(done.slice(0, end));
      if (before !== this.#moves) return;
      this.#takeBack(done.slice(end));
      this.#accept(done.slice(0, end), played, 'back');
    });
  }

  /** The variables of the first are there to be changed. */
  #takeBack(moves: Move[]): void {
    this.#undone = [...moves, ...this.#undone];
    if (moves[0]) this.drafts.set(moves[0].at, moves[0].variables);
  }

  async #followFile(): Promise<void> {
    if (!this.played || this.session.staleness !== null) return;
    const moves = this.#moves;
    const played = await this.#ask(moves);
    if (moves === this.#moves && JSON.stringify(played) !== JSON.stringify(this.played))
      this.#accept(moves, played, 'other');
  }

  #ask(moves: Move[]): Promise<Played> {
    return this.session.host.ask('play', { moves });
  }

  #accept(moves: Move[], played: Played, change: Change): void {
    [this.#moves, this.played, this.shown, this.refusal] = [moves, played, undefined, undefined];
    this.session.setPlaying(true);
    this.#tell(change);
  }

  #tell(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}
