// What `evaluate` gives. Its numbers are converted here, so these types are not made from the module's.

export type ValueType =
  | 'null'
  | 'boolean'
  | 'number'
  | 'string'
  | 'list'
  | 'context'
  | 'date'
  | 'time'
  | 'date-time'
  | 'days-time-duration'
  | 'years-months-duration'
  | 'range'
  | 'function';

export interface Evaluated {
  /** A date, time or duration is the text that FEEL's `string()` gives. */
  value: unknown;
  /** The value as JSON, with the digits that a JavaScript number drops. */
  json: string;
  type: ValueType;
  /** The reason for each part that gave null. */
  warnings: string[];
}

/** The expression does not parse, fails, or is past a limit. */
export interface NotEvaluated {
  error: string;
}
