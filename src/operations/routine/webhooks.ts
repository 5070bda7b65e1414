import { createHash, createHmac, randomBytes, randomUUID } from 'node:crypto';
import { checkedAddress, fetchDirectly, whyUnreached } from '../../base/address.js';
import { iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import { shown } from '../../base/shown.js';
import {
  addWebhook,
  dueDeliveries,
  failedDeliveries,
  listWebhooks,
  removeWebhook,
  updateDelivery,
  type Webhook,
} from '../../store/webhooks.js';
import type { WebhookList } from '../alerts.js';
import { RESULT } from '../fields.js';
import type { WorkspaceContext } from '../operation.js';

const TIMEOUT_MS = 10_000;
// The pause doubles, so the last attempt comes about eight hours after the first.
const [ATTEMPTS, FIRST_PAUSE_MS] = [10, 60_000];

interface Message {
  alert: string;
  task: string | null;
  kind: string;
  message: string;
  opened: number;
}

/** Signed as Standard Webhooks says, with a `text` for Slack. Returns why it failed, if it did. */
async function send(
  { url, secret }: Pick<Webhook, 'url' | 'secret'>,
  { alert: id, task, kind, message, opened }: Message,
): Promise<string | null> {
  const text = `${task ?? 'Stilltrue'}: ${message}`.replace(
    /[&<>]/g,
    (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[sign]};`,
  );
  const body = JSON.stringify({
    type: `alert.${kind}`,
    timestamp: iso(opened),
    text,
    mrkdwn: false,
    data: { id, task, kind, message },
  });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  try {
    const response = await fetchDirectly(url, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? null : `it answered HTTP ${response.status}`;
  } catch (error) {
    return whyUnreached(error);
  }
}

/** Returns how many were delivered. An attempt is recorded before it is made, so only one process makes it. */
export async function deliverAlerts({ workspace: { db, now } }: WorkspaceContext): Promise<number> {
  let delivered = 0;
  const down = new Set<string>();
  for (const delivery of await dueDeliveries(db, now())) {
    const attempts = delivery.attempts + 1;
    const due = attempts < ATTEMPTS ? now() + FIRST_PAUSE_MS * 2 ** delivery.attempts : null;
    if (down.has(delivery.webhook) || !(await updateDelivery(db, delivery, { attempts, due }))) continue;
    const error = await send(delivery, delivery);
    await updateDelivery(db, { ...delivery, attempts }, error ? { error } : { error, due: null });
    if (error) down.add(delivery.webhook);
    else delivered++;
  }
  return delivered;
}

export async function addOne(given: string, context: WorkspaceContext) {
  const url = checkedAddress(given, { mayHaveQuery: true });
  const id = createHash('sha256').update(url).digest('hex').slice(0, 8);
  const { db, now } = context.workspace;
  await addWebhook(db, { id, url, secret: `whsec_${randomBytes(32).toString('base64')}`, made: now() });
  return { ...RESULT, id, secret: (await find(id, context)).secret };
}

export async function showAll({ workspace: { db } }: WorkspaceContext): Promise<WebhookList> {
  const errors = new Map((await failedDeliveries(db)).map(({ webhook, error }) => [webhook, error]));
  const webhooks = (await listWebhooks(db)).map(({ id, url, made }) => ({
    id,
    host: new URL(url).host,
    added: iso(made),
    error: errors.get(id) ?? null,
  }));
  return { ...RESULT, webhooks };
}

export async function testOne(id: string, context: WorkspaceContext) {
  const message = {
    alert: randomUUID(),
    task: null,
    kind: 'test',
    message: 'Alerts will arrive here.',
    opened: context.workspace.now(),
  };
  const error = await send(await find(id, context), message);
  if (error) throw new InputError('unavailable', `The webhook ${id} failed: ${error}.`, 'Check its address.');
  return { ...RESULT, id };
}

export async function removeOne(id: string, context: WorkspaceContext): Promise<WebhookList> {
  await removeWebhook(context.workspace.db, (await find(id, context)).id);
  return showAll(context);
}

async function find(id: string, { workspace }: WorkspaceContext): Promise<Webhook> {
  const found = (await listWebhooks(workspace.db)).find((webhook) => webhook.id === id);
  if (found) return found;
  throw new InputError(
    'not-found',
    `There is no webhook ${shown(id)}.`,
    '"stilltrue webhook list" shows their ids.',
  );
}
