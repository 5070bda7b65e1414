import { z } from 'zod';
import { LLM_TIERS } from '../base/tiers.js';
import { DESTINATIONS, rule } from '../classifier/cascade/rule.js';
import { llmSettings, PROVIDERS } from '../llm/llm-settings.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

const handlers = () => import('./cascade/configure.js');

const price = (of: string) =>
  z
    .number()
    .min(0)
    .max(1e6)
    .default(0)
    .meta({ description: `What a million ${of} tokens cost.`, placeholder: 'amount' });

export const llmInput = z.strictObject({
  task: field.task,
  tier: z
    .enum(['cheap', 'strong'])
    .describe('"cheap" for mild doubt, or "strong" for the rest. If there is only one, it takes all.'),
  model: field.name("The provider's name for the model."),
  provider: z
    .enum(PROVIDERS)
    .default('openai-compatible')
    .describe('The protocol. Ollama and llama.cpp are OpenAI-compatible.'),
  url: field.address('Where the API is, such as http://localhost:11434/v1.').optional(),
  keyVariable: field.keyVariable,
  inputPrice: price('input'),
  outputPrice: price('output'),
  maxTokens: z
    .int()
    .min(1)
    .max(100_000)
    .default(32)
    .meta({ description: 'The longest reply. A model that reasons first needs more.', placeholder: 'n' }),
});
export type LlmInput = z.output<typeof llmInput>;

export const taskLlm = z.object({ tier: z.enum(LLM_TIERS), ...llmSettings.shape });
const llms = field.taskResult.extend({ llms: z.array(taskLlm) });
export type LlmsResult = z.output<typeof llms>;

export const setLlmOperation = defineWorkspaceOperation({
  name: 'llm set',
  description: 'Let an LLM answer the texts that the live model doubts.',
  access: 'write',
  needsToken: true,
  input: llmInput,
  positional: ['task', 'tier'],
  output: llms,
  run: async (input, context) => (await handlers()).setLlm(input, context),
});

export const removeLlmOperation = defineWorkspaceOperation({
  name: 'llm remove',
  description: 'Stop asking an LLM.',
  access: 'write',
  input: llmInput.pick({ task: true, tier: true }),
  positional: ['task', 'tier'],
  output: llms,
  run: async (input, context) => (await handlers()).removeLlm(input, context),
});

const bound = (description: string) => z.number().optional().meta({ description, placeholder: 'x' });

const ruleInput = z.strictObject({
  task: field.task,
  name: field.name("The rule's name, which its answers record."),
  pattern: z.string().min(1).max(1000).optional().meta({
    description: 'A regular expression to find in the text, in any letter case.',
    placeholder: 'regex',
  }),
  column: field.text('A column to test, with --below, --above or --equals.'),
  below: bound("The column's number is under this."),
  above: bound("The column's number is over this."),
  equals: field.text('The column has this value.', 'value'),
  class: field.text('Answer with this class.'),
  to: z.enum(DESTINATIONS).optional().describe('Pass over the live model, and send the text here.'),
});
export type RuleInput = z.output<typeof ruleInput>;

const rules = field.taskResult.extend({
  rules: z.array(rule).describe('In order. The first that a text meets decides.'),
});
export type RulesResult = z.output<typeof rules>;

export const setRuleOperation = defineWorkspaceOperation({
  name: 'rule set',
  description: 'Answer a known template by a pattern, or send a text on by one of its columns.',
  access: 'write',
  input: ruleInput,
  positional: ['task', 'name'],
  output: rules,
  run: async (input, context) => (await handlers()).setRule(input, context),
});

export const removeRuleOperation = defineWorkspaceOperation({
  name: 'rule remove',
  description: 'Remove a rule.',
  access: 'write',
  input: ruleInput.pick({ task: true, name: true }),
  positional: ['task', 'name'],
  output: rules,
  run: async (input, context) => (await handlers()).removeRule(input, context),
});
