// The strip above the picture: the way to this plane, the count of problems, Play, undo, variables, search and zoom.
import { actionButton, button, html } from './dom';
import { icon, iconButton } from './icons';
import { ZOOM_STEP } from './keys';
import type { Picture, Problem } from './protocol';

export interface ToolbarActions {
  openPlane(id: string): void;
  choosePlane(anchor: HTMLElement): void;
  listProblems(anchor: HTMLElement): void;
  play(): void;
  zoomBy(factor: number): void;
  fit(): void;
  search(): void;
  listVariables(anchor: HTMLElement): void;
  undo(): void;
  redo(): void;
  help(anchor: HTMLElement): void;
}

export class Toolbar {
  readonly element = html('header', { class: 'toolbar' });
  readonly #trail = html('nav', { class: 'trail', 'aria-label': 'Planes' });
  readonly #zoom = html('output', { class: 'zoom' });
  readonly #problems: HTMLButtonElement;
  readonly #play: HTMLButtonElement;

  constructor(private readonly actions: ToolbarActions) {
    this.#problems = button({ class: 'counts', title: 'Problems' }, () => actions.listProblems(this.#problems));
    this.#play = actionButton(
      { class: 'play', title: 'Play the process (Space)', 'aria-label': 'Play', 'aria-pressed': 'false' },
      () => actions.play(),
      icon('play'),
      html('span', {}, 'Play'),
    );
    const help = iconButton('Keys and gestures', 'help', () => actions.help(help));
    const variables = iconButton('Variables', 'variables', () => actions.listVariables(variables));
    this.element.append(
      this.#trail,
      this.#problems,
      this.#play,
      html(
        'span',
        { class: 'history' },
        iconButton('Undo', 'undo', () => actions.undo()),
        iconButton('Redo', 'redo', () => actions.redo()),
      ),
      variables,
      iconButton('Search', 'search', () => actions.search()),
      iconButton('Zoom out', 'minus', () => actions.zoomBy(1 / ZOOM_STEP)),
      this.#zoom,
      iconButton('Zoom in', 'plus', () => actions.zoomBy(ZOOM_STEP)),
      iconButton('Fit', 'fit', () => actions.fit()),
      help,
    );
  }

  showPlaying(isPlaying: boolean): void {
    this.#play.ariaPressed = String(isPlaying);
  }

  showZoom(zoom: number): void {
    this.#zoom.value = `${Math.round(zoom * 100)}%`;
  }

  showPlanes({ trail, planes }: Picture): void {
    const steps = trail.map(({ id, name }) => button({ class: 'step' }, () => this.actions.openPlane(id), name));
    const others = iconButton('Other diagrams', 'down', () => this.actions.choosePlane(others));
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
