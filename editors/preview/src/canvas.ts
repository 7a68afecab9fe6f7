// The server's picture, and the layers over it.
import { svg } from './dom';
import type { Box } from './protocol';

export class Canvas {
  readonly #picture = svg('g', { class: 'picture' });
  readonly #layers = svg('g');
  readonly element = svg('svg', { class: 'canvas', tabindex: 0, role: 'application', 'aria-label': 'BPMN diagram' });
  #drawn = new Map<string, SVGGElement>();

  constructor() {
    this.element.append(this.#picture, this.#layers);
  }

  /** Shows the server's SVG, and returns its extent. */
  show(source: string): Box {
    const parsed = new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
    const background = parsed.querySelector(':scope > [data-background]');
    this.element.style.setProperty('--own-paper', background?.getAttribute('fill') ?? null);
    background?.remove();
    const inherited = [...parsed.attributes].filter(({ name }) => /^(font|fill|stroke)/.test(name));
    const picture = svg('g', Object.fromEntries(inherited.map(({ name, value }) => [name, value])));
    picture.append(...parsed.children);
    this.#picture.replaceChildren(picture);
    const groups = [...picture.querySelectorAll<SVGGElement>('[data-element-id]')];
    this.#drawn = new Map(groups.map((group) => [group.dataset.elementId ?? '', group]));
    const [x = 0, y = 0, width = 1, height = 1] = (parsed.getAttribute('viewBox') ?? '').split(' ').map(Number);
    return { x, y, width, height };
  }

  clear(): void {
    this.#picture.replaceChildren();
    this.#drawn.clear();
  }

  /** A new layer above all others. It counts in diagram coordinates. */
  addLayer(name: string): SVGGElement {
    return this.#layers.appendChild(svg('g', { class: name }));
  }

  /** Lets styles of the layers size things in screen pixels, as `calc(4px * var(--pixel))`. */
  setZoom(zoom: number): void {
    this.#layers.style.setProperty('--pixel', String(1 / zoom));
  }

  /** The first of `ids` that is in the picture. */
  firstDrawn(ids: string[]): string | undefined {
    return ids.find((id) => this.#drawn.has(id));
  }

  /** What the server drew for an element. */
  groupOf(id: string): SVGGElement | undefined {
    return this.#drawn.get(id);
  }

  /** Gives a class to what is drawn for these elements, and takes it from all others. */
  classify(name: string, ids: string[]): void {
    const wanted = new Set(ids);
    for (const [id, group] of this.#drawn) group.classList.toggle(name, wanted.has(id));
  }

  /** The border of a shape, or the course of a line. */
  #outlineOf(id: string): SVGGeometryElement | undefined {
    return (
      this.#drawn.get(id)?.querySelector(':is(rect, circle, polygon, polyline, path):not([stroke-opacity])') ??
      undefined
    );
  }

  /** Copies of some outlines, for a layer to style. */
  outlines(ids: string[]): Node[] {
    return ids.flatMap((id) => this.#outlineOf(id)?.cloneNode(false) ?? []);
  }

  /** Copies of all that is drawn for some elements, without the hooks that name them. */
  copies(ids: string[], part: 'data-element-id' | 'data-label'): SVGGElement[] {
    const wanted = new Set(ids);
    const groups = [...this.#picture.querySelectorAll<SVGGElement>(`[${part}]`)];
    const font = this.#picture.firstElementChild?.getAttribute('font-family') ?? '';
    return groups
      .filter((group) => wanted.has(group.getAttribute(part) ?? ''))
      .map((group) => {
        const copy = group.cloneNode(true) as SVGGElement;
        copy.removeAttribute(part);
        copy.setAttribute('font-family', font);
        return copy;
      });
  }
}
