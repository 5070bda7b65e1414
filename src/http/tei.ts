import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { type ClassifyResult, MOST_TEXTS } from '../operations/classify.js';
import type { Failure } from './failures.js';

const list = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).min(1).max(MOST_TEXTS);

export const teiRequest = z.object({
  inputs: z
    .union([z.string(), list(z.string()), list(list(z.string()))])
    .describe('A text, or a list of lists with one text each.'),
  raw_scores: z.boolean().nullish().describe('Give the logarithms of the scores.'),
});
type TeiRequest = z.output<typeof teiRequest>;

const scores = z.array(z.object({ label: z.string(), score: z.number() }));
export const teiResponse = z.union([scores, z.array(scores)]);

const isBatch = ({ inputs }: TeiRequest) => Array.isArray(inputs[0]);

/** To TEI, two texts in one list are a pair of sentences with one answer. */
export function textsOf(request: TeiRequest): string[] {
  const groups = (isBatch(request) ? request.inputs : [[request.inputs].flat()]) as string[][];
  if (groups.some(({ length }) => length > 1))
    throw new InputError(
      'bad-value',
      'A list of several texts is one pair of sentences, and a task classifies single texts.',
      'For a batch, put each in a list of its own: [["a"], ["b"]].',
    );
  if (groups.some(([text]) => !text.trim()))
    throw new InputError('bad-value', 'A text is empty.', 'Leave it out.');
  return groups.flat();
}

export function teiAnswer(
  request: TeiRequest,
  { answers, notes }: ClassifyResult,
): z.output<typeof teiResponse> {
  const lists = answers.map(({ scores, prediction, confidence }) => {
    if (prediction === null)
      throw new InputError('unavailable', notes[0] ?? 'The live model gave no scores.', 'Try again.');
    return Object.entries(scores ?? { [prediction]: confidence ?? 1 })
      .map(([label, score]) => ({ label, score: request.raw_scores ? Math.log(score + 1e-9) : score }))
      .sort((a, b) => b.score - a.score);
  });
  return isBatch(request) ? lists : lists[0];
}

export function teiError({ status, error }: Failure) {
  return {
    error: error.message,
    error_type:
      status === 429 || error.code === 'overloaded' ? 'overloaded' : status >= 500 ? 'backend' : 'validation',
  };
}
