import { DAY } from '../base/calendar.js';
import { groupBy } from '../base/group-by.js';
import { type TasteEvent, usualType } from '../base/taste-event.js';
import { withoutRefunded } from './refunds.js';
import type { Shelf } from './shelf.js';
import { type Rules, type Worth, worthOf } from './signal-types.js';

/** An exposure is a success if it is acted on within this long. */
export const WINDOW = 30 * DAY;

/** A visit ends with this much silence. */
export const VISIT_GAP = DAY / 24;

/** What one event says of one item, by the item's number. */
export interface Signal extends Worth {
  item: number;
  time: number;
}

/** An item that was displayed. */
export interface Exposure {
  item: number;
  event: TasteEvent;
  /** When the user first took it up within the window, if they have. */
  taken?: number;
  /** Whether it was the last display of the item before that. */
  credited: boolean;
}

/** What one user's events amount to, as of a moment. */
export interface History {
  at: number;
  /** The sign-up, or else the first event. */
  joined: number;
  /** In time order. */
  responses: Signal[];
  exposures: Exposure[];
  /** Shown, and not taken so far. */
  ignored: Signal[];
  excluded: number[];
  /** They say nothing of taste, but have been seen. */
  refunded: number[];
  quiz: string[];
  /** When the long horizon was last re-anchored. */
  anchored?: number;
}

/** `events` are in order, as `inOrder` leaves them. Those after `at` are not read. */
export function historyOf(all: readonly TasteEvent[], at: number, shelf: Shelf, rules: Rules): History {
  const events = withoutRefunded(all.slice(0, all.findLastIndex(({ time }) => time <= at) + 1));
  const joined = events[0]?.time ?? at;
  const history: History = {
    at,
    joined,
    responses: [],
    exposures: [],
    ignored: [],
    excluded: [],
    refunded: [],
    quiz: [],
  };
  const displayed = new Map<string, number>();
  for (const event of events) {
    const type = usualType(event.type);
    if (type === 'reanchor') history.anchored = event.time;
    if (type === 'quiz' && event.item) history.quiz.push(event.item);
    const item = type === 'quiz' ? undefined : shelf.find(event.item);
    if (item === undefined) continue;
    if (type === 'exclude') history.excluded.push(item);
    if (type === 'refund') history.refunded.push(item);
    const worth = worthOf(event, rules);
    if (!worth) continue;
    if (type !== 'impression') {
      const { weight, halfLife, liked, lasting } = worth;
      history.responses.push({ item, time: event.time, weight, halfLife, liked, lasting });
    }
    // Some logs have one row for a display and its outcome.
    if (type !== 'impression' && event.propensity === undefined) continue;
    const key = `${item} ${event.slate ?? event.position}`;
    const sameFor =
      event.slate !== undefined ? Number.POSITIVE_INFINITY : type === 'impression' ? 0 : VISIT_GAP;
    const before = displayed.get(key);
    if (before !== undefined && event.time - before <= sameFor) continue;
    history.exposures.push({ item, event, credited: false });
    displayed.set(key, event.time);
  }
  if (history.exposures.length > 0) settleExposures(history, rules);
  return history;
}

// A browser's clock and a server's differ, so a click can be dated a little before its display.
const SKEW = 60_000;

function settleExposures({ responses, exposures, ignored }: History, rules: Rules): void {
  const byItem = groupBy(responses, ({ item }) => item);
  const shown = worthOf({ type: 'impression', time: 0 }, rules) as Worth;
  const latest = new Map<string, Exposure>();
  for (const exposure of exposures) {
    const { item, event } = exposure;
    const after = byItem
      .get(item)
      ?.filter(({ time }) => time >= event.time - SKEW && time <= event.time + WINDOW);
    exposure.taken = after?.find(({ liked }) => liked)?.time;
    if (exposure.taken !== undefined) latest.set(`${item} ${exposure.taken}`, exposure);
    if (after?.length) continue;
    const weight = shown.weight / Math.log2((event.position ?? 1) + 1);
    ignored.push({ ...shown, item, time: event.time, weight });
  }
  for (const exposure of latest.values()) exposure.credited = true;
}

/** Responses in the last 30 days. */
export const recentCount = ({ responses, at }: History) =>
  responses.length - 1 - responses.findLastIndex(({ time }) => at - time > WINDOW);

/** The times at which the user's visits ended, latest first. */
export function visitEnds(responses: readonly Signal[]): number[] {
  const ends: number[] = [];
  for (let at = responses.length - 1; at >= 0; at--)
    if (!(responses[at + 1]?.time - responses[at].time < VISIT_GAP)) ends.push(responses[at].time);
  return ends;
}

/** The history as it stood earlier, but for refunds and exposures that have been settled since. */
export function earlier(history: History, at: number): History {
  const until = (signals: Signal[]) => signals.slice(0, signals.findLastIndex(({ time }) => time <= at) + 1);
  const anchored = history.anchored !== undefined && history.anchored <= at ? history.anchored : undefined;
  return { ...history, at, anchored, responses: until(history.responses), ignored: until(history.ignored) };
}

export const COHORTS = ['0-3', '3-12', '12+'] as const;

/** By months since joining. */
export const cohortOf = (tenure: number) => (tenure < 91 * DAY ? 0 : tenure < 365 * DAY ? 1 : 2);
