// Runs the package off the page's thread, so that a large file does not hold up typing. `engine.ts` is the caller.
import * as bpmn from 'bpmn-lsp-wasm';
import * as editor from 'bpmn-lsp-wasm/editor';

const FUNCTIONS = { ...bpmn, ...editor };

export type Functions = Omit<typeof FUNCTIONS, 'BpmnError'>;

export interface Call {
  serial: number;
  name: keyof Functions;
  args: unknown[];
}

export interface Reply {
  serial: number;
  result?: unknown;
  error?: string;
}

addEventListener('message', ({ data: { serial, name, args } }: MessageEvent<Call>) => {
  const reply = (outcome: Omit<Reply, 'serial'>): void => postMessage({ serial, ...outcome } satisfies Reply);
  (FUNCTIONS[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (result) => reply({ result }),
    (error: unknown) => reply({ error: error instanceof bpmn.BpmnError ? explained(error, name) : String(error) }),
  );
});

/** The hints for ops name their fields, which mean nothing to someone who drags a shape. */
function explained({ message, hint }: bpmn.BpmnError, name: keyof Functions): string {
  return hint && name !== 'perform' ? `${message}. ${hint}` : message;
}
