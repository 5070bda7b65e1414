import { z } from 'zod';
import { type Basis, estimate } from '../base/estimate.js';
import { seededRandom } from '../stats/random.js';
import { sum } from '../stats/vector.js';
import { correctedBy, figureOf, type Mix, type MixReader, uncorrected } from './answer-mix.js';
import type { AnswerTable } from './answer-table.js';

export const FEWEST_TEXTS = 10;
// A verdict takes two to one among those who lean either way, and this share of all.
const [CLEAR, ENOUGH] = [2 / 3, 0.4];
// With an interval wider than this, "mixed" would only mean "unknown".
const WIDEST_LEAN = 0.5;

export const sentiment = z.object({
  verdict: z.enum(['positive', 'mixed', 'negative', 'too-few']),
  texts: z.number(),
  abstained: z.number().describe('Counted, but never quoted or given a class.'),
  mix: z
    .object({ positive: estimate, neutral: estimate.nullable(), negative: estimate })
    .nullable()
    .describe(`Null with under ${FEWEST_TEXTS} texts.`),
});
export type Sentiment = z.infer<typeof sentiment>;

export const DIRECTIONS = ['rising', 'falling', 'steady', 'too-few'] as const;

/** Answers by pole: negative, positive and, where the task has one, neutral. Undefined is an abstention. */
export type Poles = readonly (number | undefined)[];
export const [NEGATIVE, POSITIVE, NEUTRAL] = [0, 1, 2];

/** The pole of each class, from the classes on a scale. The middle one, and any that is off the scale, is neutral. */
export function polesOf(scale: readonly number[], classes: number): number[] {
  return Array.from({ length: classes }, (_, index) => {
    const side = scale.includes(index) ? Math.sign(2 * scale.indexOf(index) - (scale.length - 1)) : 0;
    return [NEGATIVE, NEUTRAL, POSITIVE][side + 1];
  });
}

/** Reads one item's answers as a mix of sentiment, corrected by an audit's table if it has one. */
export class SentimentReader {
  #reader?: MixReader;

  constructor(
    readonly poles: number,
    readonly seed: number,
    readonly basis: Basis,
    readonly audited?: { table: AnswerTable; item: string },
  ) {}

  read(answers: Poles): Sentiment {
    const counts = { texts: answers.length, abstained: answers.filter((pole) => pole === undefined).length };
    if (answers.length < FEWEST_TEXTS) return { verdict: 'too-few', ...counts, mix: null };
    const mix = this.#mixOf(answers);
    const share = (pole: number) => ({
      ...figureOf(mix, (shares) => shares[pole]),
      basis: this.basis,
    });
    const [positive, negative] = [share(POSITIVE), share(NEGATIVE)];
    const lean = figureOf(mix, (shares) => (shares[POSITIVE] + 1e-9) / (sum(shares.slice(0, 2)) + 2e-9));
    const isPositive = lean.low > 0.5 && lean.value >= CLEAR && positive.value >= ENOUGH;
    const isNegative = lean.high < 0.5 && lean.value <= 1 - CLEAR && negative.value >= ENOUGH;
    const isKnown = lean.high - lean.low <= WIDEST_LEAN || Math.max(positive.high, negative.high) < ENOUGH;
    return {
      verdict: isPositive ? 'positive' : isNegative ? 'negative' : isKnown ? 'mixed' : 'too-few',
      ...counts,
      mix: { positive, neutral: this.poles > NEUTRAL ? share(NEUTRAL) : null, negative },
    };
  }

  /** Whether the positive share less the negative has credibly moved. */
  direction(earlier: Poles, later: Poles): (typeof DIRECTIONS)[number] {
    if (Math.min(earlier.length, later.length) < FEWEST_TEXTS) return 'too-few';
    const net = (shares: number[]) => shares[POSITIVE] - shares[NEGATIVE];
    const before = this.#mixOf(earlier, 1);
    const { low, high } = figureOf(
      this.#mixOf(later),
      (shares, draw) => net(shares) - net(draw === undefined ? before.shares : before.draws[draw]),
    );
    return low > 0 ? 'rising' : high < 0 ? 'falling' : 'steady';
  }

  #mixOf(answers: Poles, part = 0): Mix {
    const counts = new Array<number>(this.poles + 1).fill(0);
    for (const pole of answers) counts[pole ?? this.poles]++;
    this.#reader ??= this.audited
      ? correctedBy(this.audited.table, this.audited.item, this.seed)
      : uncorrected;
    return this.#reader(counts, seededRandom(this.seed + 1 + part));
  }
}
