// Hands each key to the part that is open. A key that comes while the host is still at work waits for it: a name that
// is typed right after "Append a task" belongs to that task, although the task is not there yet.
import type { Key } from './keys';
import type { Session } from './session';

const MODIFIERS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta'];

/** `press` tells whether a key meant something. One that did not is left to the browser, or to VS Code. */
export function listenToKeys(root: HTMLElement, session: Session, press: (key: Key) => boolean): void {
  const waiting: Key[] = [];
  root.addEventListener('keydown', (event) => {
    if (event.isComposing || MODIFIERS.includes(event.key)) return;
    const mustWait = (session.isBusy || waiting.length > 0) && canWait(event);
    // A key that is held down would pile up, and go on working after its release.
    if (mustWait && !event.repeat) waiting.push(event);
    if (!mustWait && !press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
  session.on('idle', () => {
    for (let key; !session.isBusy && (key = waiting.shift());) {
      if (!press(key)) typeIntoFocused(key);
    }
  });
}

/** A shortcut that is not ours cannot be passed on later. */
function canWait({ key, ctrlKey, metaKey, altKey }: Key): boolean {
  const isShortcut = (ctrlKey && !altKey) || metaKey;
  return isShortcut ? /^([afsyz.]|Enter|Arrow.*)$/i.test(key) : !/^F(?!2$)\d+$/.test(key);
}

/** Does to a text field what the browser would have done. */
function typeIntoFocused({ key, ctrlKey, metaKey, altKey }: Key): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) || (ctrlKey && !altKey) || metaKey)
    return;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  if (key === 'Backspace') field.setRangeText('', start === end ? Math.max(0, start - 1) : start, end, 'end');
  else if (key === 'Enter' || /^.$/u.test(key)) field.setRangeText(key === 'Enter' ? '\n' : key, start, end, 'end');
  field.dispatchEvent(new Event('input'));
}
