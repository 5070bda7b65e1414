import type { Interval } from '../base/estimate.js';
import { excerpt } from '../base/words.js';
import { difference, effectiveRows, wilson } from '../stats/proportion.js';
import { mean, sum } from '../stats/vector.js';
import { type Agreement, type AgreementBrief, GOOD_KAPPA } from './agreement-result.js';
import { alpha, ceilingOf, kappa, measure, type Pair } from './coefficients.js';

export interface Opinion {
  /** The class's place among the classes. */
  label: number;
  labeller?: string | null;
  vendor?: string | null;
  guideline?: string | null;
}

/** A text with independent labels. */
export interface Judged {
  id: string;
  text: string;
  opinions: Opinion[];
  slices?: readonly string[];
  /** What it counts for in the traffic, if it was drawn by chance. */
  weight?: number;
}

export interface Scale {
  /** From lowest to highest, if they are ordered. */
  classes: readonly string[];
  ordered: boolean;
  /** The least kappa that is good enough. */
  bar?: number;
}

export const FEWEST_JUDGED = 10;
const [FEWEST_TO_ALERT, MOST_GROUPS, MOST_PAIRS, MOST_DISPUTED] = [30, 100, 15, 20];

type Focus = (a: Opinion, b: Opinion) => boolean;

/** In order of labeller, so that with two of them each has a side of the table. */
function pairsOf({ opinions }: Judged, weight: number, focus?: Focus): Pair[] {
  const inOrder = opinions.every(({ labeller }) => labeller)
    ? opinions.toSorted((a, b) => (String(a.labeller) < String(b.labeller) ? -1 : 1))
    : opinions;
  const pairs: Pair[] = [];
  for (const [at, a] of inOrder.entries())
    for (let next = at + 1; next < inOrder.length; next++)
      if (!focus || focus(a, inOrder[next])) pairs.push([a.label, inOrder[next].label, weight]);
  return pairs;
}

const matchingIn = (pairs: readonly Pair[]) => mean(pairs.map(([a, b]) => Number(a === b)));

function figuresOf(texts: readonly Judged[], { classes, ordered }: Scale, focus?: Focus) {
  const pairs = texts.map((text) => pairsOf(text, 1, focus));
  const weighted = pairs.map((own, at) =>
    own.map(([a, b]): Pair => [a, b, 1 / (texts[at].opinions.length - 1)]),
  );
  return {
    texts: texts.length,
    kappa: measure(kappa(ordered), pairs, classes.length),
    alpha: measure(alpha(ordered), weighted, classes.length),
    matching: wilson(mean(pairs.map(matchingIn)), texts.length),
  };
}

/** Null with under ten texts that have two labels. */
export function agreementInBrief(all: readonly Judged[], scale: Scale): AgreementBrief | null {
  const texts = all.filter(({ opinions }) => opinions.length > 1);
  if (texts.length < FEWEST_JUDGED) return null;
  const figures = figuresOf(texts, scale);
  // Texts picked for training are the hard ones, so the ceiling rests on drawn ones where there are enough.
  const drawn = texts.filter(({ weight }) => weight);
  const fair = drawn.length >= FEWEST_TO_ALERT ? drawn : texts.map((text) => ({ ...text, weight: 1 }));
  const weights = fair.map(({ weight = 1 }) => weight);
  const matching = wilson(
    sum(fair.map((text, at) => weights[at] * matchingIn(pairsOf(text, 1)))) / sum(weights),
    effectiveRows(weights),
  );
  const [value, low, high] = [matching.value, matching.low, matching.high].map((share) =>
    ceilingOf(share, scale.classes.length),
  );
  return {
    ...figures,
    ordered: scale.ordered,
    tooLow:
      texts.length >= FEWEST_TO_ALERT &&
      figures.kappa !== null &&
      figures.kappa.high < (scale.bar ?? GOOD_KAPPA),
    ceiling: { value, low, high, basis: fair === drawn ? 'audit' : 'all-rows' },
  };
}

export function isAboveCeiling(accuracy: Interval | undefined, agreement: AgreementBrief | null): boolean {
  return !!accuracy && !!agreement && difference(accuracy, agreement.ceiling).low > 0;
}

export function measureAgreement(all: readonly Judged[], scale: Scale): Agreement | null {
  const texts = all.filter(({ opinions }) => opinions.length > 1);
  const brief = agreementInBrief(texts, scale);
  if (!brief) return null;
  const by = (
    namesOf: (text: Judged) => readonly (string | null | undefined)[],
    focusOf?: (name: string) => Focus,
  ) => {
    const groups = new Map<string, Judged[]>();
    for (const text of texts)
      for (const name of new Set(namesOf(text)))
        if (name && !groups.get(name)?.push(text)) groups.set(name, [text]);
    return [...groups]
      .filter(([, own]) => own.length >= FEWEST_JUDGED)
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, MOST_GROUPS)
      .map(([name, own]) => ({ name, ...figuresOf(own, scale, focusOf?.(name)) }))
      .sort((a, b) => (a.kappa?.value ?? 1) - (b.kappa?.value ?? 1));
  };
  const bySource = (key: 'labeller' | 'vendor' | 'guideline') =>
    by(
      ({ opinions }) => opinions.map((own) => own[key]),
      (name) => (a, b) => a[key] === name || b[key] === name,
    );
  const pairs = texts.map((text) => pairsOf(text, 1));
  const disputed = texts
    .map((text, at) => ({ text, matching: matchingIn(pairs[at]) }))
    .filter(({ matching }) => matching < 1);
  return {
    ...brief,
    plainKappa: measure(kappa(false), pairs, scale.classes.length),
    labellers: bySource('labeller'),
    vendors: bySource('vendor'),
    guidelines: bySource('guideline'),
    slices: by(({ slices = [] }) => slices),
    classPairs: byClassPair(pairs, scale.classes),
    disputed: disputed
      .sort((a, b) => a.matching - b.matching)
      .slice(0, MOST_DISPUTED)
      .map(({ text: { id, text, opinions } }) => ({
        id,
        text: excerpt(text, 500),
        labels: opinions.map(({ label }) => scale.classes[label]),
      })),
  };
}

function byClassPair(texts: readonly Pair[][], classes: readonly string[]): Agreement['classPairs'] {
  const counts = new Map<number, number>();
  for (const pairs of texts)
    for (const [a, b] of pairs) {
      const key = Math.min(a, b) * classes.length + Math.max(a, b);
      if (a !== b) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_PAIRS)
    .map(([key, disagreements]) => {
      const two = [Math.floor(key / classes.length), key % classes.length];
      const among = texts
        .map((pairs) =>
          pairs
            .filter(([a, b]) => two.includes(a) && two.includes(b))
            .map(([a, b]): Pair => [two.indexOf(a), two.indexOf(b), 1]),
        )
        .filter(({ length }) => length > 0);
      return {
        classes: two.map((at) => classes[at]),
        disagreements,
        kappa: among.length < FEWEST_JUDGED ? null : measure(kappa(false), among, 2),
      };
    });
}
