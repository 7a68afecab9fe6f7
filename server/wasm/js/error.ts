// The one error that every function rejects with.

/** Those of the command line, and two more: `E_LOAD` if the module cannot be loaded, and `E_INTERNAL` after a crash. */
export type ErrorCode =
  | 'E_USAGE'
  | 'E_NOT_FOUND'
  | 'E_SYNTAX'
  | 'E_VALIDATION'
  | 'E_STRICT'
  | 'E_UNKNOWN_ALIAS'
  | 'E_DUPLICATE_ALIAS'
  | 'E_DUPLICATE_ID'
  | 'E_WRONG_KIND'
  | 'E_HAS_SUCCESSOR'
  | 'E_HAS_PREDECESSOR'
  | 'E_NO_FLOW'
  | 'E_AMBIGUOUS_FLOW'
  | 'E_AMBIGUOUS_SCOPE'
  | 'E_INVALID_HOST'
  | 'E_INVALID_PLACEMENT'
  | 'E_CROSS_SCOPE'
  | 'E_INVALID_SOURCE'
  | 'E_INVALID_TARGET'
  | 'E_AMBIGUOUS_BRIDGE'
  | 'E_AMBIGUOUS_BRANCH'
  | 'E_INVALID_BRIDGE'
  | 'E_NOT_A_RUN'
  | 'E_WOULD_DROP_CONTENT'
  | 'E_UNKNOWN_KEY'
  | 'E_WRONG_HOST'
  | 'E_UNKNOWN_NAMESPACE'
  | 'E_DUPLICATE_EXTENSION'
  | 'E_LEAVES_CONTAINER'
  | 'E_NO_ROOM'
  | 'E_NO_MATCH'
  | 'E_NO_SHAPE'
  | 'E_NO_LABEL'
  | 'E_DIFFERENT_DIAGRAM'
  | 'E_RENDER'
  | 'E_LOAD'
  | 'E_INTERNAL';

export interface ErrorDetails {
  code: ErrorCode;
  message: string;
  hint?: string;
  element?: string;
  op?: number;
}

export class BpmnError extends Error {
  override readonly name = 'BpmnError';
  readonly code: ErrorCode;
  /** What to do instead. */
  readonly hint: string | undefined;
  /** The id of the element concerned. */
  readonly element: string | undefined;
  /** The index of the op in its batch. */
  readonly op: number | undefined;

  constructor({ code, message, hint, element, op }: ErrorDetails, options?: { cause: unknown }) {
    super(message, options);
    [this.code, this.hint, this.element, this.op] = [code, hint, element, op];
  }

  /** As the command line prints it, so it can be passed on. */
  toJSON(): ErrorDetails {
    const { code, message, hint, element, op } = this;
    return { code, message, hint, element, op };
  }
}
