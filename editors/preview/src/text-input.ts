// Types a name or a condition in its place.
import { html } from './dom';
import { middle } from './geometry';
import type { Key } from './keys';
import type { Field } from './protocol';
import type { Session } from './session';

const FONT_SIZE = 12;
/** However far the view is zoomed out, the text is typed at this zoom or more. */
const LEAST_ZOOM = 1;
const CONDITION_WIDTH = 260;

export class TextInput {
  readonly #area = html('textarea', { rows: 1, spellcheck: 'false' });
  readonly element = html('label', { class: 'text-input', hidden: '' }, this.#area);
  #field: Field | undefined;

  constructor(private readonly session: Session) {
    session.on('field', (field) => this.#open(field));
    session.on('frame', () => this.place());
    this.#area.addEventListener('blur', () => this.#close(true));
    this.#area.addEventListener('input', () => this.place());
  }

  get isOpen(): boolean {
    return this.#field !== undefined;
  }

  /** Enter and Tab end the typing, and Escape drops it. All other keys are the text's own. */
  press({ key, shiftKey, ctrlKey, metaKey }: Key): boolean {
    const saves = key === 's' && (ctrlKey || metaKey);
    if (!(key === 'Escape' || key === 'Tab' || (key === 'Enter' && !shiftKey) || saves)) return false;
    this.#close(key !== 'Escape');
    this.session.canvas.element.focus();
    if (saves) this.session.command('save');
    return true;
  }

  place(): void {
    const { scene, camera } = this.session;
    const figure = scene.get(this.#field?.id);
    if (!figure) return;
    const zoom = Math.max(LEAST_ZOOM, camera.zoom);
    const { x, y } = middle(camera.onScreen(figure.textBox));
    const width = (this.#field?.key === 'condition' ? CONDITION_WIDTH : figure.textBox.width) * zoom;
    const left = Math.max(4, Math.min(x - width / 2, this.session.canvas.element.clientWidth - width - 4));
    const sizes = { left, top: y, width, 'min-height': figure.textBox.height * zoom, 'font-size': FONT_SIZE * zoom };
    for (const [name, size] of Object.entries(sizes)) this.element.style.setProperty(name, `${size}px`);
    this.#area.style.height = '0';
    this.#area.style.height = `${this.#area.scrollHeight}px`;
  }

  #open(field: Field): void {
    if (!this.session.scene.get(field.id)) return;
    [this.#field, this.#area.value, this.element.dataset.key, this.element.hidden] = [
      field,
      field.text,
      field.key,
      false,
    ];
    this.#area.ariaLabel = field.key === 'label' ? 'Name' : 'Condition';
    this.place();
    this.#area.focus();
    const [before, after] = field.marks ?? [0, 0];
    this.#area.setSelectionRange(before, this.#area.value.length - after);
  }

  #close(keeps: boolean): void {
    const field = this.#field;
    if (!field) return;
    this.#field = undefined;
    // A text area has line feeds only, whatever it was given.
    const text = this.#area.value;
    if (keeps && text !== field.text.replaceAll(/\r\n?/g, '\n')) this.session.write({ ...field, text: text.trim() });
    // Hiding it while it has the focus would leave the keys with nothing, so whoever takes them goes first.
    queueMicrotask(() => (this.element.hidden = !this.isOpen));
  }
}
