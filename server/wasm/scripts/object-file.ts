// Reads the functions of the object file that Rust hands to the linker, and writes the file again with other ones.
//
// A symbol names a function or some data. A relocation is a place in a function's code that mentions a symbol, and where
// the linker writes that symbol's final number or address. The format is that of Linking.md in
// github.com/WebAssembly/tool-conventions.
import { CUSTOM_SECTION, join, list, Reader, type Section, sections, sized } from './binary.js';

export interface WasmFunction {
  /** Its number in the file that was read. */
  index: number;
  /** Several, if the compiler has merged equal functions. */
  symbols: string[];
  type: number;
  code: Buffer;
  relocations: Relocation[];
}

interface Relocation {
  type: number;
  /** From the start of the function's code. */
  offset: number;
  /** The symbol, and for an address what is added to it. */
  target: Buffer;
}

/** An entry of the symbol table. Only that of a function in this file has to change. */
type Entry = { bytes: Buffer } | { flags: number; index: number; name: Buffer };

const HEADER_SIZE = 8;
const [FUNCTION_SECTION, CODE_SECTION] = [3, 10];
const LINKING_VERSION = 2;
const [COMDATS, SYMBOL_TABLE] = [7, 8];
const [FUNCTION_SYMBOL, DATA_SYMBOL, SECTION_SYMBOL] = [0, 1, 3];
const [IS_UNDEFINED, HAS_EXPLICIT_NAME] = [0x10, 0x40];
const RELOCATIONS_WITH_ADDEND = [3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25];

export class ObjectFile {
  readonly functions: WasmFunction[];
  readonly #header: Buffer;
  readonly #sections: Section[];
  readonly #linking: Section[];
  readonly #symbols: Entry[];
  /** The number of the first function. Imported ones come before it. */
  readonly #first: number;

  constructor(bytes: Buffer) {
    this.#header = bytes.subarray(0, HEADER_SIZE);
    this.#sections = new Reader(bytes.subarray(HEADER_SIZE)).sections();
    const linking = this.#read('linking');
    if (linking.number() !== LINKING_VERSION) throw new Error('The object file has a version that is not known here');
    this.#linking = linking.sections();
    if (this.#linking.some(({ id }) => id === COMDATS)) throw new Error('The object file has groups of functions');
    const table = new Reader(find(this.#linking, SYMBOL_TABLE).content);
    this.#symbols = table.list(() => readEntry(table));
    const defined = this.#symbols.filter((entry) => 'index' in entry);
    this.#first = defined.reduce((first, { index }) => Math.min(first, index), Infinity);
    this.functions = this.#readFunctions();
    for (const { index, name } of defined) this.functions[index - this.#first]?.symbols.push(name.toString());
  }

  /** The file with these versions of all its functions, in this order. */
  write(functions: WasmFunction[]): Buffer {
    const indices = new Map(functions.map(({ index }, place) => [index, this.#first + place]));
    const symbols = this.#symbols.map((entry) =>
      'bytes' in entry
        ? entry.bytes
        : join([FUNCTION_SYMBOL, entry.flags, indices.get(entry.index) ?? 0, sized(entry.name)]),
    );
    let end = join([functions.length]).length;
    const relocations = functions.flatMap(({ code, relocations }) => {
      end += sized(code).length;
      return relocations.map(({ type, offset, target }) => join([type, end - code.length + offset, target]));
    });
    const linking = replace(this.#linking, new Map([[SYMBOL_TABLE, list(symbols)]]));
    const changed = new Map<Key, Buffer>([
      [FUNCTION_SECTION, list(functions.map(({ type }) => type))],
      [CODE_SECTION, list(functions.map(({ code }) => sized(code)))],
      ['linking', join([LINKING_VERSION, linking])],
      ['reloc.CODE', join([this.#read('reloc.CODE').number(), list(relocations)])],
    ]);
    return join([this.#header, replace(this.#sections, changed)]);
  }

  #readFunctions(): WasmFunction[] {
    const [types, codes, table] = [this.#read(FUNCTION_SECTION), this.#read(CODE_SECTION), this.#read('reloc.CODE')];
    // This skips the index of the section that they are for.
    table.number();
    // Relocations are in the order of the code, so each function takes its own off the end of the reversed list.
    const left = table.list(() => readRelocation(table)).reverse();
    types.number();
    let index = this.#first;
    return codes.list(() => {
      const [code, relocations] = [codes.sized(), [] as Relocation[]];
      const start = codes.at - code.length;
      for (let next = left.at(-1); next && next.offset < codes.at; next = left.at(-1)) {
        relocations.push({ ...next, offset: next.offset - start });
        left.pop();
      }
      return { index: index++, symbols: [], type: types.number(), code, relocations };
    });
  }

  #read(key: Key): Reader {
    const reader = new Reader(find(this.#sections, key).content);
    if (typeof key === 'string') reader.sized();
    return reader;
  }
}

/** The id of a section, or the name that a custom one starts with. */
type Key = number | string;

function keyOf({ id, content }: Section): Key {
  return id === CUSTOM_SECTION ? new Reader(content).sized().toString() : id;
}

function find(all: Section[], key: Key): Section {
  const section = all.find((section) => keyOf(section) === key);
  if (!section) throw new Error(`The object file has no section ${key}`);
  return section;
}

function replace(all: Section[], contents: Map<Key, Buffer>): Buffer {
  const replaced = all.map((section) => {
    const key = keyOf(section);
    const content = contents.get(key);
    if (!content) return section;
    return { id: section.id, content: typeof key === 'string' ? join([sized(Buffer.from(key)), content]) : content };
  });
  return sections(replaced);
}

function readEntry(reader: Reader): Entry {
  const [kind, flags] = [reader.number(), reader.number()];
  const isDefined = (flags & IS_UNDEFINED) === 0;
  if (kind === FUNCTION_SYMBOL && isDefined) return { flags, index: reader.number(), name: reader.sized() };
  // Data has a name, and then its segment, offset and size. The others have an index, and then perhaps a name.
  if (kind === DATA_SYMBOL)
    return { bytes: join([kind, flags, sized(reader.sized()), reader.numbers(isDefined ? 3 : 0)]) };
  const hasName = kind !== SECTION_SYMBOL && (isDefined || (flags & HAS_EXPLICIT_NAME) !== 0);
  return { bytes: join([kind, flags, reader.number(), ...(hasName ? [sized(reader.sized())] : [])]) };
}

function readRelocation(reader: Reader): Relocation {
  const [type, offset] = [reader.number(), reader.number()];
  return { type, offset, target: reader.numbers(RELOCATIONS_WITH_ADDEND.includes(type) ? 2 : 1) };
}
