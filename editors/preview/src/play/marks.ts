// What a run draws over the picture: its path, its tokens, and a button on whatever waits.
import { svg } from '../dom';
import { add, distance, segments, subtract } from '../geometry';
import { iconPath } from '../icons';
import { badgeSpot } from '../overlays/badges';
import type { Figure, Point } from '../protocol';
import type { Session } from '../session';
import type { Player } from './player';
import type { Action, Offer, Snapshot } from './protocol';

export const TOKEN_RADIUS = 8;
/** From the end of a line to a token on it, which leaves the arrowhead free. */
const CLEARANCE = 20;

export interface Option {
  offer: Offer;
  action: Action;
}

export const optionsOf = (offer: Offer): Option[] => offer.actions.map((action) => ({ offer, action }));

/** What can be done, by the drawn element that stands for it. */
export function optionsByElement({ canvas }: Session, { offers }: Player): Map<string, Option[]> {
  const found = new Map<string, Option[]>();
  for (const option of offers.flatMap(optionsOf)) {
    const id = canvas.firstDrawn(option.action.elements);
    if (id !== undefined) found.set(id, [...(found.get(id) ?? []), option]);
  }
  return found;
}

/** The one that a single click stands for, unless the user has to choose. */
export function usualOption(options: Option[]): Option | undefined {
  const [first] = options;
  const isClear = options.every(({ offer }) => offer === first?.offer) && !first?.action.answer.ids;
  return options.length === 1 || isClear ? first : undefined;
}

/** The path is coloured in the picture itself, so that what lies on top of a shape stays there. */
export function colourPath({ canvas, scene }: Session, snapshot: Snapshot | undefined): void {
  const failed = snapshot?.incidents.flatMap(({ elements }) => canvas.firstDrawn(elements) ?? []) ?? [];
  const figures = scene.all([...(snapshot?.path ?? []), ...failed]);
  canvas.classify('reached', snapshot?.path ?? []);
  canvas.classify('failed', failed);
  for (const form of ['solid', 'line'])
    canvas.classify(
      form,
      figures.filter((figure) => figure.form === form).map(({ id }) => id),
    );
}

/** Each mark has `data-at`, with the id of its element. */
export function drawMarks(session: Session, player: Player): Node[] {
  const [{ snapshot }, options] = [player, optionsByElement(session, player)];
  const buttons = session.scene.all([...options.keys()]).map((figure) => button(figure, options.get(figure.id) ?? []));
  return [...(snapshot ? drawSnapshot(session, snapshot) : []), ...buttons];
}

function drawSnapshot({ canvas, scene }: Session, { branches, tokens }: Snapshot): Node[] {
  const reasons = branches.flatMap(({ id, reason }) =>
    scene.all([id]).map((figure) => {
      const tip = svg('title', {}, `Taken, as ${reason.replaceAll('`', '')}`);
      return mark('why', figure, badgeSpot(figure), tip, svg('circle', { r: 7 }), svg('text', {}, '?'));
    }),
  );
  const counts = new Map<string, number>();
  for (const { elements, count } of tokens) {
    const id = canvas.firstDrawn(elements) ?? '';
    counts.set(id, (counts.get(id) ?? 0) + count);
  }
  const discs = scene.all([...counts.keys()]).map((figure) => {
    const count = counts.get(figure.id) ?? 1;
    const number = count > 1 ? [svg('text', {}, count > 99 ? '99+' : String(count))] : [];
    return mark(
      'token',
      figure,
      tokenSpot(figure),
      svg('circle', { r: TOKEN_RADIUS + (count > 9 ? 3 : 0) }),
      ...number,
    );
  });
  return [...reasons, ...discs];
}

function button(figure: Figure, options: Option[]): SVGGElement {
  const [usual, first] = [usualOption(options), options[0]];
  const isOwn = first?.action === first?.offer.actions[0] || first?.action.answer.ids !== undefined;
  const tip = svg('title', {}, usual?.action.title.replaceAll('`', '') ?? 'Choose what happens here');
  const sign = svg('path', { d: iconPath(usual?.action.icon ?? 'down'), transform: 'scale(0.8) translate(-10 -10)' });
  const name = `go ${isOwn && first ? first.offer.tone : 'side'}`;
  return mark(name, figure, badgeSpot(figure), tip, svg('circle', { r: 11 }), sign);
}

/** The inner group keeps its size on the screen when the picture is small. */
function mark(name: string, { id }: Figure, { x, y }: Point, ...parts: Node[]): SVGGElement {
  return svg('g', { class: name, transform: `translate(${x} ${y})`, 'data-at': id }, svg('g', {}, ...parts));
}

/** Near the end of a line, or at the top left of a shape. */
function tokenSpot(figure: Figure): Point {
  const last = segments(figure.points ?? []).at(-1);
  if (!last) {
    const { x, y } = badgeSpot(figure);
    return { x: 2 * figure.bounds.x + figure.bounds.width - x, y };
  }
  const [back, share] = [subtract(...last), Math.min(1, CLEARANCE / distance(...last))];
  return add(last[1], { x: back.x * share, y: back.y * share });
}
