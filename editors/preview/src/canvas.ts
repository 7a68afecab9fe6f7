// The picture, and what is drawn over it: the cursor's halo, badges, and doors into collapsed sub-processes.
import type { Box } from './camera';
import { svg } from './dom';
import type { Problem, Severity } from './protocol';

const SEVERITIES: Severity[] = ['error', 'warning', 'info', 'hint'];

/** A line is thin, so a click this near it counts. */
const REACH = [0, -5, 5];

export class Canvas {
  readonly #picture = svg('g', { class: 'picture' });
  readonly #halo = svg('g', { class: 'halo' });
  readonly #badges = svg('g');
  readonly #doors = svg('g');
  readonly element = svg('svg', { class: 'canvas', tabindex: 0, role: 'img', 'aria-label': 'BPMN diagram' });
  #drawn = new Map<string, SVGGElement>();
  #problems = new Map<string, Problem[]>();

  constructor() {
    this.element.append(this.#picture, this.#halo, this.#doors, this.#badges);
  }

  /** Shows the server's SVG, and returns its extent. */
  show(source: string): Box {
    const parsed = new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
    parsed.querySelector('[data-background]')?.remove();
    const inherited = [...parsed.attributes].filter(({ name }) => /^(font|fill|stroke)/.test(name));
    const picture = svg('g', Object.fromEntries(inherited.map(({ name, value }) => [name, value])));
    picture.append(...parsed.children);
    this.#picture.replaceChildren(picture);
    const groups = [...picture.querySelectorAll<SVGGElement>('[data-element-id]')];
    this.#drawn = new Map(groups.map((group) => [group.dataset.elementId ?? '', group]));
    const [x = 0, y = 0, width = 1, height = 1] = (parsed.getAttribute('viewBox') ?? '').split(' ').map(Number);
    return { x, y, width, height };
  }

  /** The first of `ids` that is in the picture. */
  firstDrawn(ids: string[]): string | undefined {
    return ids.find((id) => this.#drawn.has(id));
  }

  /** Puts the halo on an element, or on none, and returns where it is. */
  highlight(id: string | undefined): Box | undefined {
    const outline = this.#outline(id);
    const halo = outline?.cloneNode(false);
    this.#halo.replaceChildren(...(halo ? [halo] : []));
    this.#halo.dataset.selected = id ?? '';
    return outline?.getBBox();
  }

  showProblems(problems: Problem[]): void {
    this.#problems = new Map();
    for (const problem of problems) {
      const id = this.firstDrawn(problem.elements);
      if (id !== undefined) this.#problems.set(id, [...this.problemsOf(id), problem]);
    }
    this.#badges.replaceChildren(...[...this.#problems].flatMap(([id, own]) => this.#badge(id, own)));
  }

  problemsOf(id: string): Problem[] {
    return this.#problems.get(id) ?? [];
  }

  /** Marks the drawn elements that have a plane of their own. */
  showDoors(planeIds: string[]): void {
    const doors = planeIds.flatMap((id) => {
      const box = this.#outline(id)?.getBBox();
      if (!box) return [];
      const transform = `translate(${box.x + box.width - 2} ${box.y + box.height - 2})`;
      const frame = svg('rect', { x: -9, y: -9, width: 18, height: 18, rx: 4 });
      const arrow = svg('path', { d: 'M-4 -4L4 4M4 -2V4H-2' });
      return svg('g', { class: 'door', transform, 'data-door': id }, svg('title', {}, 'Open'), frame, arrow);
    });
    this.#doors.replaceChildren(...doors);
  }

  /** The id of the element under the pointer. Of several that are near, it is the one painted last. */
  idAt({ clientX, clientY }: MouseEvent): string | undefined {
    const hits = REACH.flatMap((x) => REACH.map((y) => document.elementFromPoint(clientX + x, clientY + y)))
      .map((hit) => hit?.closest<SVGElement>('[data-badge], [data-label], [data-element-id]'))
      .filter((hit) => hit != null);
    const top = hits.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1))[0];
    return top?.dataset.badge ?? top?.dataset.label ?? top?.dataset.elementId;
  }

  #outline(id: string | undefined): SVGGeometryElement | undefined {
    return this.#drawn.get(id ?? '')?.querySelector('rect, circle, polygon, polyline, path') ?? undefined;
  }

  #badge(id: string, problems: Problem[]): SVGGElement[] {
    const outline = this.#outline(id);
    if (!outline) return [];
    const { x, y } = badgeSpot(outline);
    const severity = SEVERITIES.find((grave) => problems.some((problem) => problem.severity === grave)) ?? 'hint';
    const sign = problems.length > 1 ? String(problems.length) : severity === 'info' ? 'i' : '!';
    const parts = severity === 'hint' ? [svg('circle', { r: 4 })] : [svg('circle', { r: 9 }), svg('text', {}, sign)];
    return [svg('g', { class: `badge ${severity}`, transform: `translate(${x} ${y})`, 'data-badge': id }, ...parts)];
  }
}

/** Halfway along a line, or the top right of a shape. */
function badgeSpot(outline: SVGGeometryElement): { x: number; y: number } {
  const length = outline.getTotalLength();
  const [start, end] = [outline.getPointAtLength(0), outline.getPointAtLength(length)];
  if (Math.hypot(start.x - end.x, start.y - end.y) > 1) return outline.getPointAtLength(length / 2);
  const box = outline.getBBox();
  const inset = outline instanceof SVGRectElement ? 2 : box.width / 8;
  return { x: box.x + box.width - inset, y: box.y + inset };
}
