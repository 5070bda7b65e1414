import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { InputError } from '../base/errors.js';
import { ENGLISH_ENCODER } from './default-encoders.js';

export function unsupportedEncoder(problem: string): InputError {
  return new InputError(
    'bad-encoder',
    problem,
    `Choose a BERT, RoBERTa, XLM-R or DistilBERT checkpoint in safetensors, such as ${ENGLISH_ENCODER}.`,
  );
}

export function brokenEncoder(path: string, reason: string, cause?: unknown): InputError {
  return new InputError(
    'bad-encoder',
    `The encoder at ${path} can't be read: ${reason}.`,
    'Save the checkpoint again or, if it was downloaded, delete its folder so that it is fetched anew.',
    { cause },
  );
}

/** Runs `read`, and blames the file at `path` for whatever goes wrong. */
export function readingEncoderFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw brokenEncoder(path, error instanceof Error ? error.message : String(error), error);
  }
}

export function parseShape<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new Error(`${path.join('.') || 'its content'} is wrong (${message})`);
}

export function readEncoderJson<T>(path: string, schema: z.ZodType<T>): T {
  return readingEncoderFile(path, () => parseShape(schema, JSON.parse(readFileSync(path, 'utf8'))));
}
