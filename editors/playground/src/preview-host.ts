// Answers the live preview from the WebAssembly module, where the other hosts ask the server.
import type { Edited, Range, Settings } from 'bpmn-lsp-wasm';
import { actions, frame, locate, runAction } from 'bpmn-lsp-wasm/editor';
import type { Host, HostEvent, Requests, Theme } from 'bpmn-preview/protocol';

export interface Subject {
  text(): string;
  settings(): Settings;
  theme(): Theme;
  select(range: Range): void;
  edit(change: (text: string, settings: Settings) => Promise<Edited>): Promise<unknown>;
}

type Answers = { [Type in keyof Requests]: (details: Requests[Type][0]) => Promise<Requests[Type][1]> };

export class PreviewHost implements Host {
  readonly #answers: Answers = {
    frame: (view) => frame(this.subject.text(), { ...this.subject.settings(), ...view }),
    actions: ({ id }) => actions(this.subject.text(), id, this.subject.settings()),
    reveal: async ({ id }) => {
      const { range } = await locate(this.subject.text(), { id }, this.subject.settings());
      if (range) this.subject.select(range);
      return null;
    },
    run: async ({ id, title }) => {
      await this.subject.edit((text, settings) => runAction(text, id, title, settings));
      return null;
    },
  };

  #listener: ((event: HostEvent) => void) | undefined;

  constructor(private readonly subject: Subject) {}

  ask<Type extends keyof Requests>(type: Type, details: Requests[Type][0]): Promise<Requests[Type][1]> {
    return this.#answers[type](details);
  }

  /** Only the newest preview listens. */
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
