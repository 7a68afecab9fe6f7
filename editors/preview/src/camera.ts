// Pan and zoom. The camera counts in diagram coordinates, so a new picture of the same diagram stays where it was.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const [SMALLEST, LARGEST] = [0.02, 8];
/** A small diagram is not blown up further than this to fill the view. */
const LARGEST_FIT = 1.25;
/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;

export class Camera {
  #centre = { x: 0, y: 0 };
  #zoom = 1;
  #content: Box | undefined;
  /** Until the user moves the camera, it keeps the whole picture in view. */
  #isFitted = true;
  #wasDragged = false;

  constructor(
    private readonly screen: SVGSVGElement,
    private readonly onZoom: (zoom: number) => void,
  ) {
    new ResizeObserver(() => this.#update()).observe(screen);
    screen.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    screen.addEventListener('pointerdown', (event) => this.#drag(event));
  }

  /** Whether the last press was a drag, and so no click. */
  get wasDragged(): boolean {
    return this.#wasDragged;
  }

  setContent(content: Box): void {
    this.#content = content;
    this.#update();
  }

  fit(): void {
    this.#isFitted = true;
    this.#update();
  }

  /** Zooms about a point that is given from the middle of the screen. */
  zoomBy(factor: number, about = { x: 0, y: 0 }): void {
    const zoom = Math.min(LARGEST, Math.max(SMALLEST, this.#zoom * factor));
    const grown = zoom / this.#zoom - 1;
    this.#zoom = zoom;
    this.panBy(about.x * grown, about.y * grown);
  }

  /** Moves the view by screen pixels. */
  panBy(x: number, y: number): void {
    this.#centre = { x: this.#centre.x + x / this.#zoom, y: this.#centre.y + y / this.#zoom };
    this.#isFitted = false;
    this.#update();
  }

  /** Centres on `box`, unless some of it is in view. */
  bringIntoView(box: Box): void {
    const view = this.#view();
    const isBeside = box.x > view.x + view.width || box.x + box.width < view.x;
    if (isBeside || box.y > view.y + view.height || box.y + box.height < view.y) {
      this.#centre = middle(box);
      this.#update();
    }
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
    this.onZoom(this.#zoom);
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

  #drag(press: PointerEvent): void {
    this.#wasDragged = false;
    if (press.button === 2) return;
    const release = new AbortController();
    let last = press;
    const move = (event: PointerEvent): void => {
      const [x, y] = [last.clientX - event.clientX, last.clientY - event.clientY];
      if (!this.#wasDragged && Math.hypot(x, y) < DRAG_THRESHOLD) return;
      this.#wasDragged = true;
      this.screen.setPointerCapture(press.pointerId);
      this.panBy(x, y);
      last = event;
    };
    addEventListener('pointermove', move, { signal: release.signal });
    for (const end of ['pointerup', 'pointercancel']) {
      addEventListener(end, () => release.abort(), { signal: release.signal });
    }
  }
}

function middle(box: Box): { x: number; y: number } {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
