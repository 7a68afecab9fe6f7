// The diagnostics below the text, the gravest first, each with its fixes.
import type { Checked, Diagnostic, Severity } from 'bpmn-lsp-wasm';
import { actionButton, button, html } from 'bpmn-preview/dom';

export interface ProblemActions {
  jump(diagnostic: Diagnostic): void;
  fix(diagnostic: Diagnostic, title: string): void;
}

const LISTED: Severity[] = ['error', 'warning', 'info'];
const MOST_LISTED = 200;
const ENGINES = { none: undefined, c7: 'Camunda 7', c8: 'Camunda 8', flowable: 'Flowable' };

export class ProblemList {
  readonly #summary = html('h2', { 'aria-live': 'polite' }, 'Loading…');
  readonly #list = html('ul');
  readonly element = html('section', { class: 'problems', 'aria-label': 'Problems' }, this.#summary, this.#list);

  constructor(private readonly actions: ProblemActions) {}

  show(checked: Checked): void {
    const listed = LISTED.flatMap((wanted) => checked.diagnostics.filter(({ severity }) => severity === wanted));
    const rest = listed.length > MOST_LISTED ? [html('li', {}, `and ${listed.length - MOST_LISTED} more`)] : [];
    this.#list.replaceChildren(...listed.slice(0, MOST_LISTED).map((one) => this.#row(one)), ...rest);
    const counts = `${counted(checked.errors, 'error')}, ${counted(checked.warnings, 'warning')}`;
    this.#summary.replaceChildren(listed.length > 0 ? counts : 'No problems', html('small', {}, verdict(checked)));
  }

  #row(diagnostic: Diagnostic): HTMLElement {
    const { severity, message, code, range, fixes } = diagnostic;
    const place = html('small', {}, `${code} · line ${range.start.line + 1}`);
    const jump = button({ class: 'message' }, () => this.actions.jump(diagnostic), ...withCode(message), ' ', place);
    const offers = fixes.map((title) =>
      actionButton({ class: 'fix' }, () => this.actions.fix(diagnostic, title), title),
    );
    return html(
      'li',
      {},
      html('span', { class: `sign ${severity}`, title: severity }),
      html('div', {}, jump, ...offers),
    );
  }
}

/** Messages put ids and XML between backticks. */
function withCode(message: string): (Node | string)[] {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html('code', {}, part) : part));
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function verdict({ profile, diagnostics }: Checked): string {
  const engine = ENGINES[profile];
  if (engine === undefined) return 'Checked for no engine';
  return diagnostics.some(({ blocksDeploy }) => blocksDeploy) ? `${engine} would refuse it` : `Checked for ${engine}`;
}
