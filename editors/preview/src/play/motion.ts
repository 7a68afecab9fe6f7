// Moves tokens along the lines of a journey. The marks of its end are drawn already, and each waits unseen for its turn.
import { svg } from '../dom';
import { distance, middle, segments } from '../geometry';
import type { Figure, Point } from '../protocol';
import type { Session } from '../session';
import { TOKEN_RADIUS } from './marks';
import type { Played } from './protocol';

/** In milliseconds. A long journey goes faster. */
const [BEAT, LONGEST_JOURNEY, FADE] = [420, 2500, 120];

const prefersStillness = matchMedia('(prefers-reduced-motion: reduce)');

export class Motion {
  readonly #layer: SVGGElement;
  #animations: Animation[] = [];

  constructor(private readonly session: Session) {
    this.#layer = session.canvas.addLayer('travelling');
  }

  stop(): void {
    for (const animation of this.#animations.splice(0)) animation.cancel();
    this.#layer.replaceChildren();
    this.session.canvas.classify('ahead', []);
  }

  /** `known` has the ids that the path had before. */
  start(journey: Played['journey'], known: ReadonlySet<string>): void {
    const { scene, canvas } = this.session;
    const lines = journey.flatMap(({ id, beat }) =>
      scene.all([id]).flatMap((line) => (line.points ? { line, beat } : [])),
    );
    if (prefersStillness.matches || lines.length === 0) return;
    // The beats on other planes take no time.
    const beats = [...new Set(lines.map(({ beat }) => beat))];
    const duration = Math.min(BEAT, LONGEST_JOURNEY / beats.length);
    const timeOf = (beat: number): number => beats.filter((other) => other < beat).length * duration;
    for (const { line, beat } of lines) this.#travel(this.#course(line), { delay: timeOf(beat), duration });

    const arrivals = journey.map(({ id, beat }) => [id, timeOf(scene.get(id)?.points ? beat + 1 : beat)] as const);
    const [firstArrival, lastArrival] = [new Map(arrivals.toReversed()), new Map(arrivals)];
    for (const [id, delay] of firstArrival) if (!known.has(id)) this.#colourAfter(canvas.groupOf(id), delay);
    for (const mark of canvas.element.querySelectorAll<SVGGElement>('.run > [data-at]')) {
      const delay =
        lastArrival.get(mark.dataset.at ?? '') ?? (mark.matches('.go') ? beats.length * duration : undefined);
      if (delay !== undefined)
        this.#animations.push(mark.animate([{ opacity: 0, offset: 0 }], { delay, duration: FADE, fill: 'backwards' }));
    }
  }

  #colourAfter(group: SVGGElement | undefined, delay: number): void {
    if (!group) return;
    group.classList.add('ahead');
    const timer = group.animate(null, delay);
    timer.onfinish = () => group.classList.remove('ahead');
    this.#animations.push(timer);
  }

  /** A line's points, from the middle of the shape before it to that of the shape after it. */
  #course({ points = [], ends = [] }: Figure): Point[] {
    const centre = (id?: string): Point[] => {
      const figure = this.session.scene.get(id);
      return figure?.form === 'solid' ? [middle(figure.bounds)] : [];
    };
    return [...centre(ends[0]), ...points, ...centre(ends[1])];
  }

  #travel(points: Point[], timing: KeyframeAnimationOptions): void {
    const lengthTo = (end: number): number =>
      segments(points.slice(0, end + 1)).reduce((sum, segment) => sum + distance(...segment), 0);
    const length = lengthTo(points.length) || 1;
    const frames = points.map(({ x, y }, index) => ({
      translate: `${x}px ${y}px`,
      opacity: 1,
      offset: lengthTo(index) / length,
    }));
    const token = this.#layer.appendChild(svg('circle', { r: TOKEN_RADIUS }));
    const animation = token.animate(frames, timing);
    animation.onfinish = () => token.remove();
    this.#animations.push(animation);
  }
}
