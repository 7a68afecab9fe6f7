// The numbers, names and lists of WebAssembly's binary format.

export const CUSTOM_SECTION = 0;

export class Reader {
  #at = 0;

  constructor(private readonly bytes: Buffer) {}

  get at(): number {
    return this.#at;
  }

  /** In LEB128. */
  number(): number {
    for (let [value, weight] = [0, 1]; ; weight *= 0x80) {
      const byte = this.bytes.readUInt8(this.#at++);
      value += (byte % 0x80) * weight;
      if (byte < 0x80) return value;
    }
  }

  /** Bytes that follow their count. */
  sized(): Buffer {
    const size = this.number();
    return this.bytes.subarray(this.#at, (this.#at += size));
  }

  /** The bytes of the next `count` numbers. */
  numbers(count: number): Buffer {
    const start = this.#at;
    for (let read = 0; read < count; read += 1) this.number();
    return this.bytes.subarray(start, this.#at);
  }

  list<Item>(item: () => Item): Item[] {
    return Array.from({ length: this.number() }, item);
  }

  /** All that is left, as sections or as the subsections of one. */
  sections(): Section[] {
    const sections = [];
    while (this.#at < this.bytes.length) sections.push({ id: this.number(), content: this.sized() });
    return sections;
  }
}

export interface Section {
  id: number;
  content: Buffer;
}

/** Joins bytes, and numbers in LEB128. */
export function join(parts: (Buffer | number)[]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'number' ? Buffer.from(leb128(part)) : part)));
}

export const sized = (content: Buffer): Buffer => join([content.length, content]);

export const list = (items: (Buffer | number)[]): Buffer => join([items.length, join(items)]);

export const sections = (all: Section[]): Buffer => join(all.flatMap(({ id, content }) => [id, sized(content)]));

/** An empty one. */
export const customSection = (name: string): Buffer =>
  sections([{ id: CUSTOM_SECTION, content: sized(Buffer.from(name)) }]);

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 | (value & 0x7f), ...leb128(value >>> 7)];
}
