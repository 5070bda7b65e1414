import { printable } from '../base/shown.js';
import { count, excerpt, list } from '../base/words.js';
import {
  addWebhookOperation,
  alertsOperation,
  listWebhooksOperation,
  removeWebhookOperation,
  testWebhookOperation,
  type WebhookList,
} from '../operations/alerts.js';
import { routineOperation } from '../operations/routine.js';
import { tasksOperation } from '../operations/tasks.js';
import {
  addTokenOperation,
  listTokensOperation,
  revokeTokenOperation,
  type TokenList,
} from '../operations/tokens.js';
import { EXIT, presentation } from './command.js';
import { blocks, minute, paragraph, styled, table } from './terminal.js';

export const tasksCommand = presentation({
  operation: tasksOperation,
  examples: [''],
  present: ({ tasks }) =>
    tasks.length > 0
      ? table([
          ['task', 'live', 'classes'],
          ...tasks.map(({ task, live, classes }) => [task, String(live), excerpt(list(classes, 5), 70)]),
        ])
      : 'The workspace has no task.',
});

export const routineCommand = presentation({
  operation: routineOperation,
  examples: ['', 'reviews'],
  present: ({ tasks, delivered }) =>
    blocks(
      tasks.length === 0 && 'The workspace has no task or catalogue.',
      ...tasks.map(({ task, did, raised, failure }) => {
        const lines = [
          ...did,
          ...(raised.length > 0 ? [`New alerts: ${list(raised)}.`] : []),
          ...(failure ? [`Failed: ${failure}`] : []),
        ];
        return [
          styled('bold', task),
          ...(lines.length > 0 ? lines : ['Nothing was due.']).map((line) => paragraph(line, '  ')),
        ].join('\n');
      }),
      delivered > 0 && `Delivered ${count(delivered, 'alert')}.`,
    ),
  exitCode: ({ tasks }) => (tasks.some(({ failure }) => failure) ? EXIT.badInput : EXIT.ran),
});

export const alertsCommand = presentation({
  operation: alertsOperation,
  examples: ['reviews'],
  present: ({ alerts }) =>
    blocks(
      alerts.length === 0 && 'There has been no alert.',
      ...alerts.map(
        ({ kind, opened, closed, message }) =>
          `${styled('bold', kind)}, ${closed ? `${minute(opened)} to ${minute(closed)}` : `since ${minute(opened)}`} UTC\n${paragraph(printable(message), '  ')}`,
      ),
    ),
});

const webhooksTable = ({ webhooks }: WebhookList) =>
  webhooks.length > 0
    ? table([
        ['id', 'host', 'added (UTC)', ''],
        ...webhooks.map(({ id, host, added, error }) => [
          id,
          host,
          minute(added),
          error ? `undelivered: ${error}` : '',
        ]),
      ])
    : 'The workspace has no webhook.';

export const webhookCommands = [
  presentation({
    operation: addWebhookOperation,
    examples: ['https://hooks.example.com/alerts'],
    present: ({ id, secret }) =>
      `Added the webhook ${id}. Its messages are signed with this secret:\n  ${secret}`,
  }),
  presentation({ operation: listWebhooksOperation, examples: [''], present: webhooksTable }),
  presentation({
    operation: testWebhookOperation,
    examples: ['3fa9c21b'],
    present: ({ id }) => `The webhook ${id} took the message.`,
  }),
  presentation({ operation: removeWebhookOperation, examples: ['3fa9c21b'], present: webhooksTable }),
];

const tokensTable = ({ tokens }: TokenList) =>
  tokens.length > 0
    ? table([
        ['name', 'role', 'made (UTC)', ''],
        ...tokens.map(({ name, role, made, revoked }) => [
          excerpt(name, 40),
          role,
          minute(made),
          revoked ? `revoked ${minute(revoked)}` : '',
        ]),
      ])
    : 'The workspace has no token.';

export const tokenCommands = [
  presentation({
    operation: addTokenOperation,
    examples: ['shop', 'deploy --role admin'],
    // Alone on standard output, so that a script can take it.
    present: ({ token }) => token,
  }),
  presentation({ operation: listTokensOperation, examples: [''], present: tokensTable }),
  presentation({ operation: revokeTokenOperation, examples: ['shop'], present: tokensTable }),
];
