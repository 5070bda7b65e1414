import type { TASTE_ALERTS } from '../../base/taste-event.js';
import { percent } from '../../base/words.js';
import type { Ratio } from '../../stats/ratio.js';
import { mean, variance } from '../../stats/vector.js';
import { COHORTS } from '../history.js';
import { FEWEST_USERS } from '../privacy.js';
import { GROUPS, type Observed } from './observe.js';
import { genreDivergence, type Tally } from './tally.js';

export interface Warning {
  kind: (typeof TASTE_ALERTS)[number];
  cohort: (typeof GROUPS)[number];
  message: string;
}

// Standard errors. Many cohorts are looked at every day, so one look must err far less often than 1 in 20.
const SURE = 3.3;
/** The least change, as a share of what was, that is worth an alert. */
const MATTERS = 0.1;
const STABLE = 0.85;
const RISE = { weeks: 4, fewestBefore: 6, nats: 0.05, errors: 5 };

const isKnown = (...ratios: Ratio[]) => ratios.every(({ clusters }) => clusters >= FEWEST_USERS);

/** Whether `low` is surely below `high`, and by enough to matter. */
function isBelow(low: Ratio, high: Ratio): boolean {
  const { value, error } = high.minus(low);
  return isKnown(low, high) && value > SURE * error && value > MATTERS * high.value;
}

const rate = ({ value }: Ratio) => percent(value, 1);
const who = (cohort: string) => (cohort === 'all' ? 'all users' : `users of ${cohort} months`);

export function warningsOf({ cohorts, whole, everyone, weeks }: Observed): Warning[] {
  const found: Warning[] = [];
  const total = isBelow(everyone.lately.clicks, everyone.before.clicks)
    ? 'The total has fallen too.'
    : `The total hides it: ${rate(everyone.before.clicks)} then, ${rate(everyone.lately.clicks)} now.`;
  COHORTS.forEach((cohort, at) => {
    const { lately, before, matured } = cohorts[at];
    const warn = (kind: Warning['kind'], message: string) => found.push({ kind, cohort, message });
    if (isBelow(lately.clicks, before.clicks))
      warn(
        'cohort-decay',
        `The click rate of today's ${who(cohort)} has fallen from ${rate(before.clicks)} to ${rate(lately.clicks)}. ${total}`,
      );
    if (
      isKnown(matured.stability) &&
      matured.stability.value >= STABLE &&
      isBelow(matured.precision, before.precision)
    )
      warn(
        'stale-profile',
        `The profiles of ${who(cohort)} hardly move (cosine ${matured.stability.value.toFixed(2)}) while precision has fallen from ${rate(before.precision)} to ${rate(matured.precision)}.`,
      );
    if (isKnown(lately.stale) && lately.stale.normal(SURE).low > 0.5)
      warn(
        'old-evidence',
        `For ${percent(lately.stale.value)} of ${who(cohort)}, the profile's evidence is older than its half-life. Ask them for feedback.`,
      );
    if (isBelow(lately.personal, lately.diverse))
      warn(
        'diverse-wins',
        `Among ${who(cohort)}, diverse picks are taken ${(lately.diverse.value / (lately.personal.value || 1e-3)).toFixed(1)} times as often as personal ones at the same position. Their profiles may be wrong.`,
      );
    const [low, , high] = whole[at].tiers;
    const gain = high.minus(low, 1 + MATTERS);
    if (isKnown(low, high) && high.value <= low.value && gain.value < -SURE * gain.error)
      warn(
        'confidence',
        `Among ${who(cohort)}, high confidence does not mean higher precision: ${rate(high)}, against ${rate(low)} at low confidence. Train a new ranker.`,
      );
  });
  GROUPS.forEach((cohort, at) => {
    const rise = divergenceRise(weeks.map(({ groups }) => groups[at]));
    if (rise)
      found.push({
        kind: 'genre-gap',
        cohort,
        message: `What ${who(cohort)} choose has moved away from what they are shown: KL by genre has risen from ${rise[0].toFixed(2)} to ${rise[1].toFixed(2)}.`,
      });
  });
  return found;
}

/** The last weeks' mean against the earlier weeks', by the spread from week to week. */
function divergenceRise(tallies: readonly Tally[]): [before: number, lately: number] | undefined {
  const known = (some: readonly Tally[]) =>
    some.flatMap((own) => (own.users.size < FEWEST_USERS ? [] : (genreDivergence(own) ?? [])));
  const [before, lately] = [known(tallies.slice(0, -RISE.weeks)), known(tallies.slice(-RISE.weeks))];
  if (before.length < RISE.fewestBefore || lately.length < RISE.weeks - 1) return undefined;
  const error = Math.sqrt(variance(before) * (1 / before.length + 1 / lately.length));
  const rise = mean(lately) - mean(before);
  return rise > RISE.nats && rise > RISE.errors * error ? [mean(before), mean(lately)] : undefined;
}
