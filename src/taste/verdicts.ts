import type { Interval } from '../base/estimate.js';
import type { Verdict } from '../base/verdict.js';
import { count, percent } from '../base/words.js';
import { Z95 } from '../stats/proportion.js';
import type { Ratio } from '../stats/ratio.js';
import { sum } from '../stats/vector.js';
import type { OffPolicy, Trial } from './off-policy.js';

const FEWEST = { effective: 100, successes: 20 };
const [MOST_OUTSIDE, MOST_WEIGHT_ERROR] = [0.2, 0.2];

/** Why the log can't tell what a policy would get, and what would let it, if it can't. */
export function whyUntold(
  trials: readonly Trial[],
  { effectiveSample, outside, meanWeight }: OffPolicy,
): string | undefined {
  if (trials.length === 0)
    return 'No displayed slot has a propensity. Serve slates and record their impressions, or import a log with propensities.';
  if (outside > MOST_OUTSIDE)
    return `${percent(outside)} of this policy's picks could never have been shown, so the log says nothing of them. Try it in a live split.`;
  const error = Math.abs(meanWeight.value - 1);
  if (error > MOST_WEIGHT_ERROR && error > 1.5 * (meanWeight.high - meanWeight.value))
    return `The weights average ${meanWeight.value.toFixed(2)} where they should average 1: the policy picks what the log hardly showed, or the propensities are wrong.`;
  const more = (have: number, need: number) =>
    `It takes ${need}: about ${Math.ceil(need / Math.max(1, have))} times the log.`;
  if (effectiveSample < FEWEST.effective)
    return `The effective sample is ${count(Math.floor(effectiveSample), 'slot')}. ${more(effectiveSample, FEWEST.effective)}`;
  const successes = sum(trials.map(({ reward }) => Number(reward > 0)));
  return successes < FEWEST.successes
    ? `The log has ${count(successes, 'success', 'successes')}. ${more(successes, FEWEST.successes)}`
    : undefined;
}

/** Standard errors. A candidate may be gated every day, so one look must be strict. */
export const DAILY_LOOK = 2.5;

/** A pass is surely within `tolerance`, a share of the live one's rate. A fail is surely worse, and may be beyond it. */
export function compareRates(
  candidate: Ratio,
  live: Ratio,
  tolerance: number,
  z = Z95,
): { verdict: Verdict; change: Interval } {
  const [margin, { value, error }] = [candidate.minus(live, 1 - tolerance), candidate.minus(live)];
  const scale = live.value || 1;
  return {
    verdict:
      margin.value > z * margin.error ? 'pass' : value + z * error < 0 ? 'fail' : 'insufficient-evidence',
    change: { value: value / scale, low: (value - Z95 * error) / scale, high: (value + Z95 * error) / scale },
  };
}

/** Ends a sentence on what a trial gets. */
export function changeInWords({ value, low, high }: Interval, tolerance: number): string {
  const signed = (share: number) => `${share < 0 ? '−' : '+'}${percent(Math.abs(share), 0)}`;
  return `${signed(value)} successes a slot (${signed(low)} to ${signed(high)}). To pass, it must surely lose under ${percent(tolerance)}.`;
}
