// Runs the host's validators. `src/validators.rs` makes findings of what they say.
import type { Severity } from './results.js';

/** A check of your own. */
export interface Validator {
  /** The family of its codes: letters, digits, `-` and `_`. */
  name: string;
  /** If it throws, gives anything else or takes too long, that is the error `validator/failed`. */
  validate(xml: string): readonly ValidatorFinding[] | undefined | Promise<readonly ValidatorFinding[] | undefined>;
  /** How many seconds its promise may take; 10 by default. */
  timeout?: number;
}

export interface ValidatorFinding {
  message: string;
  /** Shown after the validator's name, as in `topics/unknown`. */
  code?: string;
  /** `error` by default. */
  severity?: Severity;
  /** The id of the element to point at. */
  element?: string;
  /** With `column`, the place of a finding without an element, counted from 1. */
  line?: number;
  column?: number;
}

export interface Wanted {
  validator: string;
  text: string;
}

export type Verdict = Wanted & ({ output: string } | { failure: string });

const USUAL_TIMEOUT = 10;
/** In milliseconds. A timer takes anything above it for zero. */
const LONGEST_DELAY = 2 ** 31 - 1;

/** One after another, as on the command line, since a validator may keep state. */
export async function hear(validators: readonly Validator[], wanted: Wanted[]): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const question of wanted) {
    for (const validator of validators.filter(({ name }) => name === question.validator))
      verdicts.push({ ...question, ...(await ask(validator, question.text)) });
  }
  return verdicts;
}

async function ask(validator: Validator, text: string): Promise<{ output: string } | { failure: string }> {
  const seconds = validator.timeout ?? USUAL_TIMEOUT;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<{ failure: string }>((resolve) => {
    timer = setTimeout(resolve, Math.min(seconds * 1000, LONGEST_DELAY), { failure: `took more than ${seconds} s` });
  });
  const answer = async () => ({ output: JSON.stringify((await validator.validate(text)) ?? []) });
  try {
    return await Promise.race([answer(), late]);
  } catch (error) {
    return { failure: `failed: ${error instanceof Error ? error.message : String(error)}` };
  } finally {
    clearTimeout(timer);
  }
}
