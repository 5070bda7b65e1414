import { DAY } from '../base/calendar.js';
import { type History, type Signal, visitEnds } from './history.js';
import { averaged, type Horizon, type Profile, profileOf } from './profile.js';
import type { Scene } from './scene.js';

// A horizon counted in events, for those who come seldom and do much.
const [LATEST_EVENTS, LATEST_HALF_LIFE] = [40, 5];

/** One user at one moment, as the ranker sees them. */
export interface Visitor extends Profile {
  history: History;
  /** Of the user's name. */
  hash: number;
  latest: Horizon;
  /** When their visits ended, latest first. */
  visits: number[];
  /** Their responses to each item that they have seen. */
  seen: Map<number, { count: number; last?: Signal }>;
  /** How much of "shown but not taken" is left of each item, where a first place today is 1. */
  passed: Map<number, number>;
}

export function visitorOf(history: History, scene: Scene, hash: number): Visitor {
  const { responses, refunded, ignored, at } = history;
  const signals = responses.slice(-LATEST_EVENTS);
  const weights = Float64Array.from(
    signals,
    ({ weight }, n) => weight * 0.5 ** ((signals.length - 1 - n) / LATEST_HALF_LIFE),
  );
  const seen: Visitor['seen'] = new Map(refunded.map((item) => [item, { count: 0 }]));
  for (const last of responses) seen.set(last.item, { count: (seen.get(last.item)?.count ?? 0) + 1, last });
  const passed = new Map<number, number>();
  for (const { item, time, weight, halfLife } of ignored)
    passed.set(item, (passed.get(item) ?? 0) - 20 * weight * 0.5 ** ((at - time) / DAY / halfLife));
  return {
    ...profileOf(history, scene.vectors),
    history,
    hash,
    latest: averaged({ signals, weights }, scene.vectors),
    visits: visitEnds(responses),
    seen,
    passed,
  };
}
