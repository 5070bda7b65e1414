import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { isTooDeep } from '../base/nesting.js';
import { shown } from '../base/shown.js';
import { LIMITS } from '../formats/limits.js';
import { isValues } from '../formats/records.js';
import { describeField, toNumber } from '../operations/describe-field.js';
import { parseInput } from '../operations/operation.js';
import { servedOperation } from '../operations/served.js';
import type { Caller } from '../service/access.js';
import { HttpError } from './failures.js';
import type { Route } from './routes.js';

export type Env = { Bindings: HttpBindings; Variables: { caller: Caller; route: string; code: string } };

export const BODY_BYTES = 2 * 2 ** 20;
/** For the operations that take a file's rows. */
export const ROWS_BYTES = 16 * 2 ** 20;

const utf8 = new TextDecoder('utf-8', { fatal: true });

const malformed = (problem: string, nextStep: string) => new HttpError(400, 'usage', problem, nextStep);

/** From Node's own stream, which is several times quicker than a web one. */
function readBytes(incoming: IncomingMessage, most: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () =>
      reject(new InputError('over-limit', `The body is over ${most / 2 ** 20} MB.`, 'Send it in parts.'));
    if (Number(incoming.headers['content-length']) > most) return refuse();
    const blocks: Buffer[] = [];
    let size = 0;
    incoming.on('data', (block: Buffer) => {
      size += block.length;
      if (size <= most) blocks.push(block);
      else refuse();
    });
    incoming.on('end', () => resolve(Buffer.concat(blocks)));
    const cutShort = () =>
      incoming.readableEnded || reject(malformed('The body was cut short.', 'Send it again.'));
    if (incoming.destroyed) cutShort();
    incoming.on('close', cutShort);
  });
}

/** No body is an empty object. */
export async function readJson(
  { env: { incoming } }: Context<Env>,
  most = BODY_BYTES,
): Promise<Record<string, unknown>> {
  const bytes = await readBytes(incoming, most);
  if (bytes.length === 0) return {};
  // A web page can post any other type to us without asking first.
  if (!/^application\/json\s*(;|$)/i.test(incoming.headers['content-type'] ?? ''))
    throw new HttpError(
      415,
      'usage',
      'The body must be JSON.',
      'Send it with "Content-Type: application/json".',
    );
  let body: unknown;
  try {
    body = JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw malformed(
      `The body is not ${error instanceof SyntaxError ? 'JSON' : 'UTF-8'}.`,
      'Send a JSON object.',
    );
  }
  if (!isValues(body)) throw malformed('The body is not an object.', 'See /docs for its fields.');
  if (isTooDeep(body, LIMITS.nesting))
    throw new InputError('over-limit', `The body is nested over ${LIMITS.nesting} deep.`, 'Flatten it.');
  return body;
}

/** A value that only a check beyond JSON Schema refuses does fit the published schema, so it is no 400. */
export function parsed<Input extends z.ZodObject>(
  schema: Input,
  given: Record<string, unknown>,
): z.output<Input> {
  try {
    return parseInput(schema, given);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw (error.cause as z.ZodError).issues.every(({ code }) => code === 'custom')
      ? error
      : malformed(error.problem, error.nextStep);
  }
}

export async function readInput(
  context: Context<Env>,
  { name, inPath, hasBody }: Route,
): Promise<Record<string, unknown>> {
  const { input: schema, pace } = servedOperation(name);
  const typed = (field: string, text: string) => {
    const type = Object.hasOwn(schema.shape, field) && describeField(schema.shape[field]).inner;
    if (type instanceof z.ZodBoolean && /^(true|false)$/.test(text)) return text === 'true';
    return type instanceof z.ZodNumber ? toNumber(text) : text;
  };
  const query = context.env.incoming.url?.includes('?') ? Object.entries(context.req.queries()) : [];
  if (hasBody && query.length > 0)
    throw malformed(`${shown(query[0][0])} is in the query.`, 'Put it in the JSON body.');
  const given = hasBody
    ? await readJson(context, pace === 'long' ? ROWS_BYTES : BODY_BYTES)
    : Object.fromEntries(
        query.map(([field, texts]) => [field, texts.length === 1 ? typed(field, texts[0]) : texts]),
      );
  for (const field of inPath) {
    if (field in given) throw malformed(`"${field}" is given twice.`, 'Keep it in the path alone.');
    given[field] = typed(field, context.req.param(field) ?? '');
  }
  return parsed(schema, given);
}
