// A process and its test cases, for the tests of debugging.
import { CLEAN } from './model.mjs';

const instance = { processDefinitionId: 'Process_Order' };
const start = { type: 'CREATE_PROCESS_INSTANCE', processDefinitionSelector: instance, variables: { total: 120 } };
const is = (state) => ({ type: 'ASSERT_PROCESS_INSTANCE', processInstanceSelector: instance, state });
const caseOf = (name, ...instructions) =>
  `  { "name": "${name}", "instructions": [\n${instructions.map((it) => `    ${JSON.stringify(it)}`).join(',\n')}\n  ] }`;

/** The second case fails in line 8. */
export const CASES = `{ "testCases": [
${caseOf('Waits for the card', start, is('IS_ACTIVE'))},
${caseOf('Ends by itself', start, is('IS_COMPLETED'))}
] }
`;

/** From 1. */
export const lineOf = (id) => CLEAN.split('\n').findIndex((line) => line.includes(` id="${id}"`)) + 1;
