// Pan and zoom. The camera counts in diagram coordinates, so a new picture of the same diagram stays where it was.
import { add, grown, middle, subtract } from './geometry';
import type { Box, Point } from './protocol';

const [SMALLEST, LARGEST] = [0.02, 8];
/** A small diagram is not blown up further than this to fill the view. */
const LARGEST_FIT = 1.25;
/** What stays free around something that is brought into view, in screen pixels. */
const MARGIN = 48;

export class Camera {
  #centre = { x: 0, y: 0 };
  #zoom = 1;
  #content: Box | undefined;
  /** Until the user moves the camera or edits the picture, it keeps the whole picture in view. */
  #isFitted = true;

  constructor(
    private readonly screen: SVGSVGElement,
    private readonly onMove: () => void,
  ) {
    new ResizeObserver(() => this.#update()).observe(screen);
    screen.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
  }

  get zoom(): number {
    return this.#zoom;
  }

  setContent(content: Box): void {
    this.#content = content;
    this.#update();
  }

  fit(): void {
    this.#isFitted = true;
    this.#update();
  }

  /** Stays as it is when the picture grows. */
  hold(): void {
    this.#isFitted = false;
  }

  /** Zooms about a point that is given from the middle of the screen. */
  zoomBy(factor: number, about = { x: 0, y: 0 }): void {
    const zoom = Math.min(LARGEST, Math.max(SMALLEST, this.#zoom * factor));
    const growth = zoom / this.#zoom - 1;
    this.#zoom = zoom;
    this.panBy(about.x * growth, about.y * growth);
  }

  /** Moves the view by screen pixels. */
  panBy(x: number, y: number): void {
    this.#centre = add(this.#centre, { x: x / this.#zoom, y: y / this.#zoom });
    this.#isFitted = false;
    this.#update();
  }

  /** Pans no further than it takes to see `box`, or as much of it as fits. */
  bringIntoView(box: Box): void {
    if (this.#isFitted) return;
    const view = grown(this.#view(), -MARGIN / this.#zoom);
    const way = (start: 'x' | 'y', length: 'width' | 'height'): number => {
      const [toStart, toEnd] = [box[start] - view[start], box[start] + box[length] - view[start] - view[length]];
      return toStart * toEnd <= 0 ? 0 : Math.abs(toStart) < Math.abs(toEnd) ? toStart : toEnd;
    };
    this.#centre = add(this.#centre, { x: way('x', 'width'), y: way('y', 'height') });
    this.#update();
  }

  /** The point of the diagram under the pointer. */
  pointOf({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Point {
    const { x, y } = subtract({ x: clientX, y: clientY }, middle(this.screen.getBoundingClientRect()));
    return add(this.#centre, { x: x / this.#zoom, y: y / this.#zoom });
  }

  /** Where a box of the diagram is, from the corner of the screen. */
  onScreen(box: Box): Box {
    const [{ x, y }, zoom] = [subtract(box, this.#view()), this.#zoom];
    return { x: x * zoom, y: y * zoom, width: box.width * zoom, height: box.height * zoom };
  }

  #view(): Box {
    const [width, height] = [this.screen.clientWidth / this.#zoom, this.screen.clientHeight / this.#zoom];
    return { x: this.#centre.x - width / 2, y: this.#centre.y - height / 2, width, height };
  }

  #update(): void {
    const { clientWidth, clientHeight } = this.screen;
    if (this.#isFitted && this.#content && clientWidth && clientHeight) {
      this.#zoom = Math.min(LARGEST_FIT, clientWidth / this.#content.width, clientHeight / this.#content.height);
      this.#centre = middle(this.#content);
    }
    const { x, y, width, height } = this.#view();
    this.screen.setAttribute('viewBox', [x, y, width, height].join(' '));
    this.onMove();
  }

  /** Browsers report a pinch as a wheel with Ctrl. */
  #wheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      const { x, y } = middle(this.screen.getBoundingClientRect());
      const step = Math.max(-25, Math.min(25, event.deltaY));
      this.zoomBy(Math.exp(-step / 100), { x: event.clientX - x, y: event.clientY - y });
    } else if (event.shiftKey && event.deltaX === 0) {
      this.panBy(event.deltaY, 0);
    } else {
      this.panBy(event.deltaX, event.deltaY);
    }
  }
}
