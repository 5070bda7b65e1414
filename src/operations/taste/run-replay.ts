import { iso } from '../../base/calendar.js';
import { InputError } from '../../base/errors.js';
import type { Interval } from '../../base/estimate.js';
import { count } from '../../base/words.js';
import { Ratio } from '../../stats/ratio.js';
import type { Display } from '../../taste/displays.js';
import { fitModel, PRIOR_MODEL, type TasteModel } from '../../taste/model.js';
import { offPolicy } from '../../taste/off-policy.js';
import {
  isReplayable,
  isSelfSelected,
  type ReplayedTrial,
  ratingTrials,
  replayTrials,
} from '../../taste/replay.js';
import { whyUntold } from '../../taste/verdicts.js';
import type { Context } from '../operation.js';
import { accountsOf } from './accounts.js';
import { resultOn } from './catalogue.js';
import type { ReplayInput, ReplayResult } from './evidence.js';
import { momentOf, type OpenPast, openPast } from './past.js';
import { findRanker, modelOf } from './rankers.js';

/** A ranker is judged only on slates after the events that it learnt from. On files it learns from the first half. */
async function rankerFor(
  { policy, version }: ReplayInput,
  past: OpenPast,
  displays: readonly Display[],
): Promise<[TasteModel, until?: number]> {
  const { catalogue, log, shelf, manner, onProgress } = past;
  if (policy !== 'ranker' && policy !== 'slate') return [PRIOR_MODEL];
  if (catalogue) {
    const chosen = version ?? catalogue.state.live;
    return chosen === 0
      ? [PRIOR_MODEL]
      : [await modelOf(catalogue, chosen), (await findRanker(catalogue, chosen)).until];
  }
  const at = displays.map(({ time }) => time).sort((a, b) => a - b)[displays.length >> 1] ?? 0;
  const model = await fitModel(log, shelf, { at, rules: manner, onProgress });
  return model.lessons > 0 ? [model, at] : [model];
}

const asEstimate = (interval: Interval) => ({ ...interval, basis: 'audit' as const });

/** The same estimate from the random slates alone, which rests on nothing but the draw. */
function holdoutCheck(
  trials: readonly ReplayedTrial[],
  items: number,
  whole: Interval,
): ReplayResult['holdout'] {
  const own = trials.flatMap((trial) =>
    trial.holdoutWeight === undefined ? [] : { ...trial, weight: trial.holdoutWeight },
  );
  if (!own.some(({ weight }) => weight > 0)) return null;
  const { selfNormalised } = offPolicy(own, items);
  return {
    slots: own.length,
    estimate: asEstimate(selfNormalised),
    agrees: selfNormalised.low <= whole.high && whole.low <= selfNormalised.high,
  };
}

export async function runReplay(input: ReplayInput, context: Context): Promise<ReplayResult> {
  const { policy, version } = input;
  if (version !== undefined && (!input.catalogue || (policy !== 'ranker' && policy !== 'slate')))
    throw new InputError(
      'usage',
      "A version is of a catalogue's ranker.",
      'Name a catalogue, with --policy slate or --policy ranker.',
    );
  const since = momentOf(input.since) ?? Number.NEGATIVE_INFINITY;
  const past = await openPast(input, context);
  const { shelf, catalogue, notes } = past;
  const { accounts, isSample } = await accountsOf(past, since);
  if (isSample) notes.push(`Replayed a random sample of ${count(accounts.length, 'user')}.`);
  const all = accounts.flatMap(({ displays }) => displays).filter(isReplayable);
  const isOfRatings = all.length > 0 && isSelfSelected(all);
  if (isOfRatings && policy !== 'uniform')
    throw new InputError(
      'usage',
      'The log has ratings with no positions, so it tells of no slates.',
      'Only --policy uniform can be estimated: the mean rating of a random item.',
    );
  const [model, until] = await rankerFor(input, past, all);
  const displays = all.filter(({ time }) => until === undefined || time > until);
  if (displays.length < all.length)
    notes.push(
      `Left out the slates up to ${iso(until as number).slice(0, 10)}, which the ranker has learnt from.`,
    );
  const trials = isOfRatings
    ? ratingTrials(displays, accounts.length, shelf.size)
    : replayTrials(displays, [{ policy, model }], past)[0];

  const found = offPolicy(trials, shelf.size);
  const holdout = holdoutCheck(trials, shelf.size, found.doublyRobust);
  const refused =
    whyUntold(trials, found) ??
    (holdout?.agrees === false
      ? 'The hold-out alone gives another answer than the whole log, so position or display is being misjudged. Try the policy in a live split.'
      : null);
  const logged = new Ratio();
  for (const { user, reward } of trials) logged.add(user, reward);
  const told = (interval: Interval) => (refused ? null : asEstimate(interval));
  return {
    ...resultOn(catalogue?.name ?? null, notes),
    policy,
    outcome: isOfRatings ? 'rating' : 'success',
    slots: trials.length,
    refused,
    logged: trials.length > 0 ? { ...logged.skewed(), basis: 'all-rows' } : null,
    ips: told(found.ips),
    selfNormalised: told(found.selfNormalised),
    doublyRobust: told(found.doublyRobust),
    effectiveSample: found.effectiveSample,
    meanWeight: found.meanWeight.value,
    outside: found.outside,
    holdout,
  };
}
