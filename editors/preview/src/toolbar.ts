// The strip above the picture: the way to this plane, the count of problems, and zoom.
import { button, html, svg } from './dom';
import type { Picture, Problem } from './protocol';

export interface ToolbarActions {
  openPlane(id: string): void;
  choosePlane(anchor: HTMLElement): void;
  listProblems(anchor: HTMLElement): void;
  zoomBy(factor: number): void;
  fit(): void;
}

export const ZOOM_STEP = 1.25;

export class Toolbar {
  readonly element = html('header', { class: 'toolbar' });
  readonly #trail = html('nav', { class: 'trail', 'aria-label': 'Planes' });
  readonly #zoom = html('output', { class: 'zoom' });
  readonly #problems: HTMLButtonElement;

  constructor(private readonly actions: ToolbarActions) {
    this.#problems = button({ class: 'counts', title: 'Problems' }, () => actions.listProblems(this.#problems));
    this.element.append(
      this.#trail,
      this.#problems,
      iconButton('Zoom out', 'M3 8H13', () => actions.zoomBy(1 / ZOOM_STEP)),
      this.#zoom,
      iconButton('Zoom in', 'M3 8H13M8 3V13', () => actions.zoomBy(ZOOM_STEP)),
      iconButton('Fit', 'M2 6V2H6M10 2H14V6M14 10V14H10M6 14H2V10', () => actions.fit()),
    );
  }

  showZoom(zoom: number): void {
    this.#zoom.value = `${Math.round(zoom * 100)}%`;
  }

  showPlanes({ trail, planes }: Picture): void {
    const steps = trail.map(({ id, name }) => button({ class: 'step' }, () => this.actions.openPlane(id), name));
    const others = iconButton('Other diagrams', 'M4 6L8 10L12 6', () => this.actions.choosePlane(others));
    this.#trail.replaceChildren(...steps, ...(planes.length > 0 ? [others] : []));
  }

  showProblems(problems: Problem[]): void {
    const counts = (['error', 'warning', 'info'] as const).flatMap((severity) => {
      const count = problems.filter((problem) => problem.severity === severity).length;
      return count > 0 ? [html('span', { class: `dot ${severity}` }), String(count)] : [];
    });
    this.#problems.replaceChildren(...counts);
    this.#problems.hidden = counts.length === 0;
  }
}

function iconButton(title: string, path: string, onClick: () => void): HTMLButtonElement {
  const icon = svg('svg', { class: 'icon', viewBox: '0 0 16 16' }, svg('path', { d: path }));
  return button({ title, 'aria-label': title }, onClick, icon);
}
