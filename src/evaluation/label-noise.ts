import { z } from 'zod';
import { type Estimate, estimate } from '../base/estimate.js';
import { hashString, salt } from '../stats/hash.js';
import { effectiveRows, wilson } from '../stats/proportion.js';
import { sum } from '../stats/vector.js';

const FEWEST = 10;

export const labelNoise = z.object({
  mistakes: z.number().describe('Those that were relabelled blind.'),
  share: estimate.describe(
    "The share of the model's mistakes in which the blind label sides with the model.",
  ),
  agreements: z.number(),
  overturned: estimate
    .nullable()
    .describe(
      'The share of its agreements in which the blind label sides with neither: what relabelling changes anyway.',
    ),
});
export type LabelNoise = z.infer<typeof labelNoise>;

export const inOrderOf = <Item extends { id: string }>(items: readonly Item[], seed: number): Item[] =>
  items
    .map((item) => ({ item, key: salt(hashString(item.id), seed) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

/** Two random mistakes to each random agreement, shuffled, so that a labeller can't tell that a label was doubted. */
export function forRelabelling<Item extends { id: string; isMistake: boolean }>(
  items: readonly Item[],
  size: number,
  seed: number,
): Item[] {
  const shuffled = inOrderOf(items, seed);
  const mistakes = shuffled.filter(({ isMistake }) => isMistake).slice(0, Math.ceil((2 * size) / 3));
  const agreements = shuffled
    .filter(({ isMistake }) => !isMistake)
    .slice(0, Math.min(size - mistakes.length, Math.ceil(mistakes.length / 2)));
  return inOrderOf([...mistakes, ...agreements], seed + 1);
}

/** The weighted share of some cases that pass a test. */
export function shareOf<Item extends { weight: number }>(
  cases: readonly Item[],
  test: (one: Item) => boolean,
  basis: Estimate['basis'],
): Estimate {
  const weights = cases.map(({ weight }) => weight);
  return {
    ...wilson(sum(weights.filter((_, at) => test(cases[at]))) / sum(weights), effectiveRows(weights)),
    basis,
  };
}

/** Null with under ten relabelled mistakes. */
export function measureNoise(
  cases: readonly { label: number; predicted: number; blind?: number; weight: number }[],
): LabelNoise | null {
  const [mistakes, agreements] = [false, true].map((isRight) =>
    cases.filter(({ label, predicted, blind }) => blind !== undefined && (label === predicted) === isRight),
  );
  if (mistakes.length < FEWEST) return null;
  return {
    mistakes: mistakes.length,
    share: shareOf(mistakes, ({ blind, predicted }) => blind === predicted, 'audit'),
    agreements: agreements.length,
    overturned:
      agreements.length < FEWEST ? null : shareOf(agreements, ({ blind, label }) => blind !== label, 'audit'),
  };
}
