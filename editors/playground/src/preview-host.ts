// Answers the live preview from the WebAssembly module, where the other hosts ask the server.
import type { Range, Settings, TextEdit } from 'bpmn-lsp-wasm';
import type { EditorCommand, Host, HostEvent, Requests, Theme } from 'bpmn-preview/protocol';
import { engine } from './engine';

export interface Subject {
  text(): string;
  settings(): Settings;
  theme(): Theme;
  /** A request for the picture has ended, well or badly. */
  drawn(): void;
  select(range: Range, focus: boolean): void;
  edit<Result extends { edits: TextEdit[] }>(
    change: (text: string, settings: Settings) => Promise<Result>,
  ): Promise<Result>;
  command(command: EditorCommand): Promise<void>;
  /** Downloads a test file, and gives its name. */
  saveTest(text: string): string;
}

type Answers = { [Type in keyof Requests]: (details: Requests[Type][0]) => Promise<Requests[Type][1]> };

export class PreviewHost implements Host {
  readonly #answers: Answers = {
    frame: (view) =>
      engine.frame(this.subject.text(), { ...this.subject.settings(), ...view }).finally(() => this.subject.drawn()),
    question: ({ question }) => engine.ask(this.subject.text(), question, this.subject.settings()),
    actions: ({ id }) => engine.actions(this.subject.text(), id, this.subject.settings()),
    reveal: async ({ id, focus }) => {
      const { range } = await engine.locate(this.subject.text(), { id }, this.subject.settings());
      if (range) this.subject.select(range, focus);
      return null;
    },
    gesture: ({ plane, gesture }) =>
      this.subject.edit((text, settings) => engine.perform(text, plane, gesture, settings)),
    act: ({ id, title }) => this.subject.edit((text, settings) => engine.runAction(text, id, title, settings)),
    editor: ({ command }) => this.subject.command(command).then(() => null),
    play: ({ moves }) =>
      engine.play(this.subject.text(), moves, this.subject.settings()) as Promise<Requests['play'][1]>,
    record: async ({ moves, name }) => {
      const { text } = await engine.record(this.subject.text(), moves, { ...this.subject.settings(), name });
      return { note: `Downloaded ${this.subject.saveTest(text)}` };
    },
  };

  #listener: ((event: HostEvent) => void) | undefined;

  constructor(private readonly subject: Subject) {}

  ask<Type extends keyof Requests>(type: Type, details: Requests[Type][0]): Promise<Requests[Type][1]> {
    return this.#answers[type](details);
  }

  listen(listener: (event: HostEvent) => void): void {
    this.#listener = listener;
  }

  theme(): Theme {
    return this.subject.theme();
  }

  tell(event: HostEvent): void {
    this.#listener?.(event);
  }
}
