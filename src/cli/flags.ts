import { Argument, Option } from 'commander';
import { z } from 'zod';
import { describeField, toNumber } from '../operations/describe-field.js';
import { flagOf } from '../operations/operation.js';

export function argumentFor(field: string, schema: z.ZodType): Argument {
  const { inner, description } = describeField(schema);
  const argument = new Argument(schema instanceof z.ZodOptional ? `[${field}]` : `<${field}>`, description);
  return inner instanceof z.ZodNumber ? argument.argParser(toNumber) : argument;
}

export function optionFor(field: string, schema: z.ZodType): Option {
  const { inner, description, placeholder = 'name', group, fallback } = describeField(schema);
  const value =
    inner instanceof z.ZodBoolean
      ? ''
      : ` <${inner instanceof z.ZodEnum ? inner.options.join('|') : placeholder}>`;
  const usual = String((schema instanceof z.ZodDefault ? schema.def.defaultValue : fallback) ?? '');
  const option = new Option(`${flagOf(field)}${value}`, `${description}${usual && ` Default: ${usual}.`}`);
  if (group) option.helpGroup(group);
  return inner instanceof z.ZodNumber ? option.argParser(toNumber) : option;
}
