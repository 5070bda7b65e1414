import type { z } from 'zod';
import { InputError } from '../base/errors.js';
import type { OnProgress } from '../base/progress.js';
import type { CallerRole } from '../base/roles.js';
import { shown } from '../base/shown.js';
import { list } from '../base/words.js';
import { describeField } from './describe-field.js';
import type { OpenWorkspace } from './workspace/open-workspace.js';

export interface Context {
  onProgress?: OnProgress;
}

export interface WorkspaceContext extends Context {
  workspace: OpenWorkspace;
  /** On a server: whose token it is. */
  caller?: { name: string | null; role: CallerRole };
}

/** A use case, defined once for every interface. */
export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Given extends Context = Context,
> {
  name: string;
  description: string;
  /** `files` reads and writes paths on this machine. `read` and `write` are of a workspace, and may name paths too. */
  access: Given extends WorkspaceContext ? 'read' | 'write' : 'files';
  /** Who may call it on a server, beside an admin. */
  roles?: readonly CallerRole[];
  /** The result as those roles may see it. */
  redact?(result: z.output<Output>): z.output<Output>;
  /** Whether it makes a server call an address or gives out a secret, whatever its input. */
  needsToken?: boolean;
  /** An `instant` one never computes or waits for a lock on its thread. A `long` one may take minutes. */
  pace?: 'instant' | 'long';
  /** A field's `placeholder` metadata names its value in help. */
  input: Input;
  /** The fields that a command line gives by position, in order. */
  positional: readonly string[];
  output: Output;
  /** Handlers are imported when they run, so that listing the operations stays quick. */
  run(input: z.output<Input>, context: Given): Promise<z.output<Output>>;
}

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

/** Unless it is instant, an operation sees every text that was answered before it began. */
export function defineWorkspaceOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, WorkspaceContext>,
): Operation<Input, Output, WorkspaceContext> {
  if (operation.pace === 'instant') return operation;
  return {
    ...operation,
    async run(input, context) {
      await context.workspace.storeServed();
      return operation.run(input, context);
    },
  };
}

export function flagOf(field: string): string {
  if (field.length === 1) return `-${field}`;
  return `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Of a union's alternatives, the one that the value's type fits has the telling complaint. */
function innermost(issue: z.core.$ZodIssue): Pick<z.core.$ZodIssue, 'path' | 'message'> {
  const fitting =
    issue.code === 'invalid_union'
      ? issue.errors
          .flat()
          .find(
            ({ code, path }) =>
              path.length > 0 || !['invalid_type', 'invalid_union', 'custom'].includes(code),
          )
      : undefined;
  const inner = fitting && innermost(fitting);
  return inner ? { path: [...issue.path, ...inner.path], message: inner.message } : issue;
}

/** Validates input, naming the offending field as `nameOf` spells it. */
export function parseInput<Input extends z.ZodObject>(
  schema: Input,
  input: Record<string, unknown>,
  nameOf = (field: string) => field,
): z.output<Input> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues.map(innermost);
  const options = { cause: parsed.error };
  if (path.length === 0)
    throw new InputError(
      'usage',
      `${message}.`,
      `The options are ${list(Object.keys(schema.shape).map(nameOf), 12)}.`,
      options,
    );
  const field = String(path[0]);
  const value = path.reduce<unknown>((outer, key) => Object(outer)[key], input);
  const problem =
    value === undefined
      ? 'is missing'
      : `can't be ${shown(value)} (${message[0].toLowerCase()}${message.slice(1)})`;
  const place = [nameOf(field), ...path.slice(1)].join('.');
  throw new InputError(
    'usage',
    `${place} ${problem}.`,
    describeField(schema.shape[field]).description ?? '',
    options,
  );
}
