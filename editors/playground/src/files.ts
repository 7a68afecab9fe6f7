// Opens and downloads files. They keep their encoding and their line ends, and never leave the browser.
import { html } from 'bpmn-preview/dom';
import { engine } from './engine';

export interface OpenFile {
  name: string;
  text: string;
  /** Of a file from disk. */
  bytes?: Uint8Array;
}

export async function read(file: File): Promise<OpenFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, text: await engine.decode(bytes), bytes };
}

/** Downloads `text` as the next version of `file`. A text that declares another encoding is stored in that. */
export async function save(file: OpenFile, text: string): Promise<void> {
  const declared = (xml: string): string | undefined =>
    /^<\?xml[^>]*encoding\s*=\s*.([\w.-]+)/.exec(xml)?.[1]?.toLowerCase();
  const like = declared(text) === declared(file.text) ? file.bytes : undefined;
  download(file.name, (text === file.text && like ? like : await engine.encode(text, like)).slice());
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Gives each file that the user drops on the page or picks to `listener`, and returns what opens the picker. */
export function onFile(listener: (file: File) => void): () => void {
  const picker = html('input', { type: 'file', accept: '.bpmn,.bpmn2,.xml' });
  picker.addEventListener('change', () => {
    if (picker.files?.[0]) listener(picker.files[0]);
    picker.value = '';
  });
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    listener(file);
  });
  return () => picker.click();
}
