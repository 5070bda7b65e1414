import { z } from 'zod';
import { TASTE_ALERTS } from '../base/taste-event.js';
import * as field from './fields.js';
import { defineWorkspaceOperation } from './operation.js';

export const ALERT_KINDS = [
  'changed',
  'harmed',
  'calibration',
  'new-version',
  'batch',
  'overdue',
  'agreement',
  'labeller-drift',
  'label-shift',
  'spot-checks',
  'retrain',
  'gate',
  'promoted',
  'uncertified',
  'disagreement',
  'budget',
  'llm-failing',
  'failed',
  ...TASTE_ALERTS,
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

const alerts = field.taskResult.extend({
  alerts: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(ALERT_KINDS),
      message: z.string(),
      opened: z.string(),
      closed: z.string().nullable(),
    }),
  ),
});
export type AlertList = z.output<typeof alerts>;

export const alertsOperation = defineWorkspaceOperation({
  name: 'alerts',
  description: "List a task's or a catalogue's alerts, newest first: one for each episode.",
  access: 'read',
  input: z.strictObject({ task: field.task.describe("The task's or the catalogue's name.") }),
  positional: ['task'],
  output: alerts,
  run: async (input, context) => (await import('./routine/raise-alerts.js')).showAlerts(input, context),
});

const handlers = () => import('./routine/webhooks.js');

const id = field.name("The webhook's id.");
const webhook = z.object({
  id: z.string(),
  host: z.string().describe('The rest of the address may be a secret, so it is not shown.'),
  added: z.string(),
  error: z.string().nullable().describe('Why an alert has not been delivered, if one has not.'),
});
const webhooks = field.result.extend({ webhooks: z.array(webhook) });
export type WebhookList = z.output<typeof webhooks>;

export const addWebhookOperation = defineWorkspaceOperation({
  name: 'webhook add',
  description: "Send all alerts to an address, such as a Slack webhook's.",
  access: 'write',
  needsToken: true,
  input: z.strictObject({ url: field.address('Where to post them.') }),
  positional: ['url'],
  output: field.result.extend({ id: z.string(), secret: z.string().describe('For checking signatures.') }),
  run: async ({ url }, context) => (await handlers()).addOne(url, context),
});

export const listWebhooksOperation = defineWorkspaceOperation({
  name: 'webhook list',
  description: 'List the webhooks.',
  access: 'read',
  input: z.strictObject({}),
  positional: [],
  output: webhooks,
  run: async (_, context) => (await handlers()).showAll(context),
});

export const testWebhookOperation = defineWorkspaceOperation({
  name: 'webhook test',
  description: 'Send a webhook a signed test message.',
  access: 'write',
  input: z.strictObject({ id }),
  positional: ['id'],
  output: field.result.extend({ id: z.string() }),
  run: async ({ id }, context) => (await handlers()).testOne(id, context),
});

export const removeWebhookOperation = defineWorkspaceOperation({
  name: 'webhook remove',
  description: 'Stop sending alerts to a webhook.',
  access: 'write',
  input: z.strictObject({ id }),
  positional: ['id'],
  output: webhooks,
  run: async ({ id }, context) => (await handlers()).removeOne(id, context),
});
