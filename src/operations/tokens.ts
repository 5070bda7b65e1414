import { z } from 'zod';
import { iso } from '../base/calendar.js';
import { InputError } from '../base/errors.js';
import { CALLER_ROLES } from '../base/roles.js';
import { shown } from '../base/shown.js';
import { addToken, listTokens, revokeToken } from '../store/tokens.js';
import * as field from './fields.js';
import { defineWorkspaceOperation, type WorkspaceContext } from './operation.js';

const name = field.name('Whose it is.');
const role = z.enum(CALLER_ROLES);

const listed = field.result.extend({
  tokens: z.array(z.object({ name: z.string(), role, made: z.string(), revoked: z.string().nullable() })),
});
export type TokenList = z.output<typeof listed>;

async function showTokens({ workspace }: WorkspaceContext): Promise<TokenList> {
  const tokens = (await listTokens(workspace.db)).map(({ name, role, made, revoked }) => ({
    name,
    role,
    made: iso(made),
    revoked: revoked === null ? null : iso(revoked),
  }));
  return { ...field.RESULT, tokens };
}

export const addTokenOperation = defineWorkspaceOperation({
  name: 'token add',
  description: 'Make a token, which is shown once. From the first on, every request needs one.',
  access: 'write',
  needsToken: true,
  input: z.strictObject({
    name,
    role: role.default('client').describe('A client classifies and reads summaries. A labeller checks them.'),
  }),
  positional: ['name'],
  output: field.result.extend({ name: z.string(), role, token: z.string() }),
  async run({ name, role }, { workspace }) {
    const token = await addToken(workspace.db, name, role, workspace.now());
    if (token)
      return {
        ...field.RESULT,
        name,
        role,
        token,
        notes: [
          `Keep this ${role}'s token now: only its hash is stored. Every request to a server needs a token from here on.`,
        ],
      };
    throw new InputError(
      'conflict',
      `The token ${shown(name)} exists already.`,
      'Revoke it first, or choose another name.',
    );
  },
});

export const listTokensOperation = defineWorkspaceOperation({
  name: 'token list',
  description: 'List the tokens by name. Only their hashes are stored.',
  access: 'read',
  input: z.strictObject({}),
  positional: [],
  output: listed,
  run: (_, context) => showTokens(context),
});

export const revokeTokenOperation = defineWorkspaceOperation({
  name: 'token revoke',
  description: 'Make a token useless, on every server within a second.',
  access: 'write',
  input: z.strictObject({ name }),
  positional: ['name'],
  output: listed,
  async run({ name }, context) {
    const { db, now } = context.workspace;
    if (!(await listTokens(db)).some((token) => token.name === name))
      throw new InputError(
        'not-found',
        `There is no token ${shown(name)}.`,
        '"stilltrue token list" shows their names.',
      );
    await revokeToken(db, name, now());
    return showTokens(context);
  },
});
