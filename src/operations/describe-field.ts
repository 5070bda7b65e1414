import { z } from 'zod';

export interface DescribedField {
  inner: z.ZodType;
  description?: string;
  placeholder?: string;
  /** The heading that it is listed under. */
  group?: string;
  /** A default that the schema does not fill in. */
  fallback?: unknown;
  /** A string in it names a file of this machine, or an address for it to call, unless it is `harmless`. */
  reach?: boolean;
  harmless?: readonly string[];
}

/** A field's innermost type, and the metadata of all its wrappers. */
export function describeField(schema: z.ZodType): DescribedField {
  const wrapped = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  return { ...(wrapped ? describeField(schema.unwrap() as z.ZodType) : { inner: schema }), ...schema.meta() };
}

/** What is no number stays text, so that the schema can show it in its message. */
export const toNumber = (text: string) => (Number.isNaN(Number(text || Number.NaN)) ? text : Number(text));
