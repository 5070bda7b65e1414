import { checkResult } from '../drift/check-result.js';
import { checkInput } from './check/check-input.js';
import { defineOperation } from './operation.js';

export const checkOperation = defineOperation({
  name: 'check',
  description: 'Tell whether a classifier is still right, what changed, and what to label.',
  access: 'files',
  input: checkInput,
  positional: ['old', 'new'],
  output: checkResult,
  run: async (input, context) => (await import('./check/run-check.js')).runCheck(input, context),
});
