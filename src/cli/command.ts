import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { readOptions } from '../formats/read-options.js';
import { WORKSPACE } from '../operations/fields.js';
import {
  type Context,
  flagOf,
  type Operation,
  parseInput,
  type WorkspaceContext,
} from '../operations/operation.js';
import { argumentFor, optionFor } from './flags.js';
import { progressLine } from './progress-line.js';
import { paragraph } from './terminal.js';

export const EXIT = { ran: 0, saidNo: 1, badInput: 2, lacksEvidence: 3, ourFailure: 4 } as const;

type Flags = Record<string, unknown>;
type Result = z.ZodType<{ notes: string[] }>;

/** How an operation appears in a terminal. */
export interface Presentation<Input extends z.ZodObject, Output extends Result> {
  operation: Operation<Input, Output> | Operation<Input, Output, WorkspaceContext>;
  examples: readonly string[];
  /** Flags that only a command line has. */
  options?: readonly Option[];
  /** May refuse a command line that the library would accept, or fill in what it leaves out. */
  prepare?(input: z.output<Input>, flags: Flags): void;
  /** Whether the operation has itself written to standard output, so that its summary must go elsewhere. */
  usesOutput?(input: z.output<Input>): boolean;
  /** What `--json` prints, if it is not the result as one document. */
  asJson?(result: z.output<Output>): string;
  present(result: z.output<Output>): string;
  exitCode?(result: z.output<Output>, flags: Flags): number;
}

/** Adds a command to the program, and reports its exit code once it has run. */
export type AddCommand = (program: Command, setExitCode: (code: number) => void) => void;

/** Makes a command of an operation: its arguments, flags and help all come from the input schema. */
export function presentation<Input extends z.ZodObject, Output extends Result>(
  definition: Presentation<Input, Output>,
): AddCommand {
  const { operation, prepare, usesOutput, present, exitCode } = definition;
  const { input: schema, positional } = operation;
  const flags = Object.keys(schema.shape).filter((field) => !positional.includes(field));
  return (program, setExitCode) => {
    const command = declare(program, definition, flags);
    command.action(async () => {
      const given = command.opts();
      const values = [
        ...positional.map((field, at) => [field, command.processedArgs[at]]),
        ...flags.map((field) => [field, given[field]]),
      ];
      const input = parseInput(schema, Object.fromEntries(values), (field) =>
        positional.includes(field) ? `The ${field}` : flagOf(field),
      );
      prepare?.(input, given);
      const progress = progressLine();
      const result = await run(operation, input, { onProgress: progress.show }, given.workspace).finally(
        progress.clear,
      );

      for (const note of result.notes) console.error(paragraph(`note: ${note}`));
      if (result.notes.length > 0 && !given.json) console.error();
      const print = usesOutput?.(input) ? console.error : console.log;
      print(given.json ? (definition.asJson?.(result) ?? JSON.stringify(result, null, 2)) : present(result));
      setExitCode(exitCode?.(result, given) ?? EXIT.ran);
    });
  };
}

function declare<Input extends z.ZodObject, Output extends Result>(
  program: Command,
  { operation, examples, options = [] }: Presentation<Input, Output>,
  flags: readonly string[],
): Command {
  const { name, description, access, positional } = operation;
  const fields: Record<string, z.ZodType> = operation.input.shape;
  const [verb, group] = name.split(' ').reverse();
  const parent = program.commands.find((command) => command.name() === group) ?? program;
  const command = parent.command(verb).description(description);
  for (const field of positional) command.addArgument(argumentFor(field, fields[field]));
  const all = flags.map((field) => {
    const option = optionFor(field, fields[field]);
    return field in readOptions.shape ? option.helpGroup('Reading files:') : option;
  });
  const shared = [new Option('--json', 'Print the result as JSON.')];
  if (access !== 'files') shared.unshift(new Option('--workspace <folder|url>', WORKSPACE));
  const [own, grouped] = [false, true].map((wanted) =>
    all.filter((option) => Boolean(option.helpGroupHeading) === wanted),
  );
  for (const option of [...own, ...options, ...shared, ...grouped]) command.addOption(option);
  return command.addHelpText(
    'after',
    `\nExamples:\n${examples.map((example) => `  stilltrue ${name} ${example}`.trimEnd()).join('\n')}`,
  );
}

async function run<Input extends z.ZodObject, Output extends Result>(
  operation: Presentation<Input, Output>['operation'],
  input: z.output<Input>,
  context: Context,
  location?: string,
): Promise<z.output<Output>> {
  if (operation.access === 'files') return operation.run(input, context);
  // With no catalogue it reads only files, and must not make a workspace.
  if ('catalogue' in operation.input.shape && input.catalogue === undefined)
    return operation.run(input, context as WorkspaceContext);
  const { OpenWorkspace } = await import('../operations/workspace/open-workspace.js');
  const workspace = await OpenWorkspace.open(location);
  return operation.run(input, { ...context, workspace }).finally(() => workspace.close());
}

export const isStandardOutput = (path?: string) => path === '-' || path === '/dev/stdout';
