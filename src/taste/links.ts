import { DAY } from '../base/calendar.js';
import type { OnProgress } from '../base/progress.js';
import { hashString } from '../stats/hash.js';
import type { EventLog } from './event-log.js';
import { historyOf } from './history.js';
import type { Shelf } from './shelf.js';
import type { Rules } from './signal-types.js';

/** What a link records. A user has at most one of each with an item, so nobody can make one trend alone. */
export const [DISLIKED, TRIED, LIKED, AGAIN] = [0, 1, 2, 3];

/** Who took up what and when, user after user in time order. Times are whole seconds. */
export interface Links {
  /** Of each user's name. */
  hashes: Float64Array;
  joined: Uint32Array;
  starts: Int32Array;
  items: Int32Array;
  times: Uint32Array;
  kinds: Uint8Array;
}

export const secondsOf = (time: number) => Math.min(2 ** 32 - 1, Math.max(0, Math.floor(time / 1000)));

export function linksOf(
  log: EventLog,
  at: number,
  shelf: Shelf,
  rules: Rules,
  onProgress?: OnProgress,
): Links {
  const users = log.users();
  const [hashes, joined] = [new Float64Array(users.length), new Uint32Array(users.length)];
  const starts = new Int32Array(users.length + 1);
  const [items, times, kinds] = [
    new Int32Array(log.size),
    new Uint32Array(log.size),
    new Uint8Array(log.size),
  ];
  let [count, rows] = [0, 0];
  for (const [done, user] of users.entries()) {
    if (done % 1000 === 0) onProgress?.({ step: 'Linking users to items', done, total: users.length });
    const history = historyOf(log.eventsOf(user), at, shelf, rules);
    if (history.responses.length === 0) continue;
    const known = new Map<number, { kind: number; used: number }>();
    for (const { item, time, weight, liked, lasting } of history.responses) {
      const before = known.get(item) ?? { kind: -1, used: Number.POSITIVE_INFINITY };
      const isAgain = lasting && weight !== 0 && time - before.used >= DAY;
      const kind = isAgain ? AGAIN : liked ? LIKED : weight < 0 ? DISLIKED : TRIED;
      if (kind > before.kind && (before.kind < 0 || liked)) {
        items[count] = item;
        times[count] = secondsOf(time);
        kinds[count++] = kind;
      }
      known.set(item, {
        kind: Math.max(kind, before.kind),
        used: lasting ? Math.min(time, before.used) : before.used,
      });
    }
    hashes[rows] = hashString(user);
    joined[rows] = secondsOf(history.joined);
    starts[++rows] = count;
  }
  return {
    hashes: hashes.slice(0, rows),
    joined: joined.slice(0, rows),
    starts: starts.slice(0, rows + 1),
    items: items.slice(0, count),
    times: times.slice(0, count),
    kinds: kinds.slice(0, count),
  };
}
