import { InputError } from '../base/errors.js';
import type { CallerRole } from '../base/roles.js';
import { isExport } from '../formats/export-file.js';
import { describeField } from '../operations/describe-field.js';
import { type ServedName, servedOperation } from '../operations/served.js';

export interface Caller {
  /** The token's name; null on a server that has no tokens. */
  name: string | null;
  role: CallerRole;
  /** Whether it may name the machine's files and new addresses. */
  mayReach: boolean;
}

/** Whoever started the process, and so has its files anyway. */
export const OWNER: Caller = { name: null, role: 'admin', mayReach: true };

export const mayCall = (name: ServedName, { role }: Caller) =>
  role === 'admin' || (servedOperation(name).roles ?? []).includes(role);

export function checkRole(name: ServedName, caller: Caller): void {
  if (!mayCall(name, caller))
    throw new InputError(
      'forbidden',
      `A ${caller.role}'s token does not allow "${servedOperation(name).name}".`,
      "Use an admin's.",
    );
  if (servedOperation(name).needsToken && !caller.mayReach)
    throw needsAdmin(`"${servedOperation(name).name}"`, '');
}

const reaching = new Map<ServedName, { field: string; harmless: readonly string[] }[]>();

/** The fields in which a string names a file or an address. */
export function reachingFields(name: ServedName) {
  const found =
    reaching.get(name) ??
    Object.entries(servedOperation(name).input.shape).flatMap(([field, schema]) => {
      const { reach, harmless = [] } = describeField(schema);
      return reach ? { field, harmless } : [];
    });
  reaching.set(name, found);
  return found;
}

export async function checkReach(
  name: ServedName,
  input: Record<string, unknown>,
  caller: Caller,
): Promise<void> {
  for (const { field, harmless } of caller.mayReach ? [] : reachingFields(name)) {
    const value = input[field];
    if (typeof value === 'string' && !harmless.includes(value))
      throw needsAdmin(`Naming a file or an address in "${field}"`, 'Rows can be sent as an array instead. ');
    // An export names the folders of its encoders and checkpoints.
    if (Array.isArray(value) && (await isExport(value))) throw needsAdmin('Restoring an export', '');
  }
}

function needsAdmin(what: string, otherwise: string): InputError {
  return new InputError(
    'forbidden',
    `${what} takes an admin's token.`,
    `${otherwise}To make one, run "stilltrue token add NAME --role admin" on the server.`,
  );
}
