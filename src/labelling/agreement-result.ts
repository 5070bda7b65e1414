import { z } from 'zod';
import { estimate, type Interval, interval } from '../base/estimate.js';
import { count, percent } from '../base/words.js';

/** Agreement under this means that the guidelines need work. */
export const GOOD_KAPPA = 0.75;

export const ABOVE_CEILING =
  "The model scores above that, so it has learned the labellers' habits, or the labels have seen its guesses.";

const figures = z.object({
  texts: z.number().describe('Those with two labels or more.'),
  kappa: interval
    .nullable()
    .describe("Cohen's, over every pair of labels on a text; weighted for ordered classes."),
  alpha: interval.nullable().describe("Krippendorff's; ordinal for ordered classes."),
  matching: interval.describe('How often two labels on a text are the same.'),
});
const named = z.array(z.object({ name: z.string(), ...figures.shape }));

export const agreementBrief = figures.extend({
  ordered: z.boolean(),
  tooLow: z.boolean().describe('Whether kappa is credibly under the bar.'),
  ceiling: estimate.describe("The accuracy that a perfect model would get against one labeller's labels."),
});
export type AgreementBrief = z.infer<typeof agreementBrief>;

export const agreement = agreementBrief.extend({
  plainKappa: interval.nullable().describe('Unweighted.'),
  labellers: named.describe('Each against the others, lowest first.'),
  vendors: named,
  guidelines: named,
  slices: named,
  classPairs: z
    .array(z.object({ classes: z.array(z.string()), disagreements: z.number(), kappa: interval.nullable() }))
    .describe('The most confused first. Kappa is among the pairs of labels that are both of the two.'),
  disputed: z
    .array(z.object({ id: z.string(), text: z.string(), labels: z.array(z.string()) }))
    .describe('The most evenly split first.'),
});
export type Agreement = z.infer<typeof agreement>;

export const coefficient = (found: Interval | null) =>
  found ? `${found.value.toFixed(2)} (${found.low.toFixed(2)}–${found.high.toFixed(2)})` : '–';

export function agreementLine({
  texts,
  kappa,
  alpha,
  matching,
  ordered,
  ceiling,
  tooLow,
}: AgreementBrief): string {
  return [
    `On ${count(texts, 'text')}, two labellers match ${percent(matching.value)} of the time: ${ordered ? 'weighted ' : ''}kappa ${coefficient(kappa)}, alpha ${coefficient(alpha)}.`,
    `A perfect model would score about ${percent(ceiling.value)} against one of them.`,
    ...(tooLow ? ['That is credibly too low: the guidelines need work.'] : []),
  ].join(' ');
}
