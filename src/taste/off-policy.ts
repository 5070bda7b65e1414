import type { Interval } from '../base/estimate.js';
import { hashString } from '../stats/hash.js';
import { effectiveRows } from '../stats/proportion.js';
import { Ratio } from '../stats/ratio.js';
import { sum } from '../stats/vector.js';

/** One displayed slot, as evidence for a policy other than the one that filled it. */
export interface Trial {
  user: string;
  item: number;
  reward: number;
  /** The other policy's chance of showing the item, over the logged one. */
  weight: number;
  /** How much its position is looked at, where the slate's average is 1. */
  attention: number;
  /** What the other policy would have put there. Absent if it picks any item alike. */
  wanted?: readonly { item: number; chance: number }[];
  /** The chance that this is an item which the log could never have shown. */
  outside: number;
}

export interface OffPolicy {
  ips: Interval;
  selfNormalised: Interval;
  doublyRobust: Interval;
  effectiveSample: number;
  /** It is 1 on average if the propensities are true and leave out nothing that the policy would show. */
  meanWeight: Interval;
  outside: number;
  /** The doubly robust terms, for comparing two policies on the same slots. */
  terms: Ratio;
}

// An item's own rate counts as much as the average once it has had this many successes' worth of slots.
const PRIOR_SUCCESSES = 10;

/**
 * A policy's mean reward a slot: inverse propensity scoring (Horvitz and Thompson 1952), self-normalised (Swaminathan
 * and Joachims 2015) and doubly robust (Dudík, Langford and Li 2011). Intervals treat a user's slots as one draw.
 */
export function offPolicy(trials: readonly Trial[], items: number): OffPolicy {
  const [ips, normalised, terms, weights] = Array.from({ length: 4 }, () => new Ratio());
  const models = [0, 1].map((fold) =>
    rewardModel(
      trials.filter(({ user }) => hashString(user) % 2 !== fold),
      items,
    ),
  );
  for (const { user, item, reward, weight, attention, wanted, outside } of trials) {
    const { rates, average } = models[hashString(user) % 2];
    const expected = wanted ? sum(wanted.map((own) => own.chance * rates[own.item])) : average;
    ips.add(user, weight * reward, 1 - outside);
    normalised.add(user, weight * reward, weight * attention);
    terms.add(user, attention * expected + weight * (reward - attention * rates[item]));
    weights.add(user, weight * attention, 1 - outside);
  }
  const all = trials.map(({ weight }) => weight);
  const effectiveSample = effectiveRows(all);
  const typical = sum(all) / (effectiveSample || 1);
  const outside = sum(trials.map((own) => own.outside)) / (trials.length || 1);
  // What could not be shown may be worth nothing, or twice the rest.
  const widened = (ratio: Ratio) => {
    const { value, low, high } = ratio.skewed(typical);
    return { value: Math.max(0, value), low: low * (1 - outside), high: high * (1 + outside) };
  };
  return {
    ips: widened(ips),
    selfNormalised: widened(normalised),
    doublyRobust: widened(terms),
    effectiveSample,
    meanWeight: weights.normal(),
    outside,
    terms,
  };
}

/** Each item's reward for a unit of attention, shrunk to the average. It is fitted on other users than it serves. */
function rewardModel(trials: readonly Trial[], items: number): { rates: Float64Array; average: number } {
  const [rewards, looks] = [new Float64Array(items), new Float64Array(items)];
  for (const { item, reward, attention } of trials) {
    rewards[item] += reward;
    looks[item] += attention;
  }
  const usual = sum(rewards) / (sum(looks) || 1);
  const rates = rewards.map(
    (total, item) => usual && (total + PRIOR_SUCCESSES) / (looks[item] + PRIOR_SUCCESSES / usual),
  );
  return { rates, average: sum(rates) / items };
}
