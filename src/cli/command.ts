import { type Command, Option } from 'commander';
import { z } from 'zod';
import { readOptions } from '../formats/read-options.js';
import { flagOf, type Operation, parseInput } from '../operations/operation.js';
import { progressLine } from './progress-line.js';
import { paragraph } from './terminal.js';

export const EXIT = { ran: 0, saidNo: 1, badInput: 2, lacksEvidence: 3, ourFailure: 4 } as const;

type Flags = Record<string, unknown>;

/** How an operation appears in a terminal. */
export interface Presentation<Input extends z.ZodObject, Output extends z.ZodType<{ notes: string[] }>> {
  operation: Operation<Input, Output>;
  examples: readonly string[];
  /** Flags that only a command line has. */
  options?: readonly Option[];
  /** May refuse a command line that the library would accept. */
  validate?(input: z.output<Input>): void;
  /** Whether the operation has itself written to standard output, so that its summary must go elsewhere. */
  usesOutput(input: z.output<Input>): boolean;
  present(result: z.output<Output>): string;
  exitCode?(result: z.output<Output>, flags: Flags): number;
}

export function presentation<Input extends z.ZodObject, Output extends z.ZodType<{ notes: string[] }>>(
  definition: Presentation<Input, Output>,
) {
  return definition;
}

/** Makes a command of an operation: its arguments, flags and help all come from the input schema. */
export function addCommand<Input extends z.ZodObject, Output extends z.ZodType<{ notes: string[] }>>(
  program: Command,
  { operation, examples, options = [], validate, usesOutput, present, exitCode }: Presentation<Input, Output>,
  setExitCode: (code: number) => void,
): void {
  const { name, description, input: schema, positional } = operation;
  const fields: Record<string, z.ZodType> = schema.shape;
  const command = program.command(name).description(description);
  for (const field of positional) command.argument(`<${field}>`, describe(fields[field]).description);
  const flags = Object.keys(fields).filter((field) => !positional.includes(field));
  const [own, reading] = [false, true].map((shared) =>
    flags.filter((field) => field in readOptions.shape === shared),
  );
  for (const option of [...own.map((field) => optionFor(field, fields[field])), ...options])
    command.addOption(option);
  command.option('--json', 'Print the result as JSON.');
  for (const field of reading) command.addOption(optionFor(field, fields[field]).helpGroup('Reading files:'));
  command.addHelpText(
    'after',
    `\nExamples:\n${examples.map((example) => `  stilltrue ${name} ${example}`).join('\n')}`,
  );

  command.action(async () => {
    const given = command.opts();
    const values = [
      ...positional.map((field, at) => [field, command.args[at]]),
      ...flags.map((field) => [field, given[field]]),
    ];
    const input = parseInput(schema, Object.fromEntries(values), flagOf);
    validate?.(input);
    const progress = progressLine();
    const result = await operation.run(input, { onProgress: progress.show }).finally(progress.clear);
    for (const note of result.notes) console.error(paragraph(`note: ${note}`));
    const print = usesOutput(input) ? console.error : console.log;
    print(
      given.json
        ? JSON.stringify(result, null, 2)
        : `${result.notes.length > 0 ? '\n' : ''}${present(result)}`,
    );
    setExitCode(exitCode?.(result, given) ?? EXIT.ran);
  });
}

function optionFor(field: string, schema: z.ZodType): Option {
  const { inner, description, placeholder } = describe(schema);
  if (inner instanceof z.ZodBoolean) return new Option(flagOf(field), description);
  const value = inner instanceof z.ZodEnum ? inner.options.join('|') : (placeholder ?? 'name');
  const fallback = schema instanceof z.ZodDefault ? ` Default: ${schema.def.defaultValue}.` : '';
  const option = new Option(`${flagOf(field)} <${value}>`, `${description}${fallback}`);
  // What is no number stays text, so that the schema can show it in its message.
  return inner instanceof z.ZodNumber
    ? option.argParser((text) => (Number.isNaN(Number(text || Number.NaN)) ? text : Number(text)))
    : option;
}

/** A field's innermost type, and the metadata of all its wrappers. */
function describe(schema: z.ZodType): { inner: z.ZodType; description?: string; placeholder?: string } {
  const wrapped = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return { ...(wrapped ? describe(schema.unwrap() as z.ZodType) : { inner: schema }), ...schema.meta() };
}

export const isStandardOutput = (path?: string) => path === '-' || path === '/dev/stdout';
