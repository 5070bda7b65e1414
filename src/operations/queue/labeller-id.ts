import { createHmac } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import { listLabellers } from '../../store/labellers.js';
import { listTokens } from '../../store/tokens.js';
import { classKey } from '../../text/class-key.js';
import type { Task } from '../workspace/task.js';

/** A name is stored only as a hash, keyed by the task. One that is such a hash already, as in our own exports, stays. */
export function labellerId(secret: string, name: string): string {
  return /^#[0-9a-f]{16}(@|$)/.test(name)
    ? name.slice(1, 17)
    : createHmac('sha256', secret).update(classKey(name)).digest('hex').slice(0, 16);
}

/** Shows an id by its name where a token or the user gives that, and otherwise as `#id`. */
export async function labellerNames(
  task: Task,
  given: readonly string[] = [],
): Promise<(id: string) => string> {
  const names = [...(await listTokens(task.db)).map(({ name }) => name), ...given];
  const byId = new Map(names.map((name) => [labellerId(task.stored.secret, name), name]));
  return (id) => byId.get(id) ?? `#${id}`;
}

/** A labeller's token is always its own name. Anybody else may give one. */
export async function whoIs(task: Task, named?: string) {
  const { caller } = task;
  const name = caller?.role === 'labeller' ? caller.name : (named ?? caller?.name);
  if (!name) return undefined;
  const id = labellerId(task.stored.secret, name);
  return (
    (await listLabellers(task)).find((own) => own.id === id) ?? {
      id,
      vendor: null,
      expert: 0 as const,
      paused: 0 as const,
    }
  );
}

export async function asExpert(task: Task, named?: string): Promise<string | null> {
  const who = await whoIs(task, named);
  if (task.caller?.role === 'labeller' && (!who?.expert || who.paused))
    throw new InputError(
      'forbidden',
      "Only an expert may see others' answers.",
      'An admin can make you one with "stilltrue labeller".',
    );
  return who?.id ?? null;
}
