import { DAY } from '../base/calendar.js';
import type { OnProgress } from '../base/progress.js';
import type { TasteEvent } from '../base/taste-event.js';
import { hashString, salt } from '../stats/hash.js';
import type { Matrix } from '../stats/matrix.js';
import { TopList, topOf } from '../stats/top-list.js';
import { type Signs, signsOf } from './confidence.js';
import { eligibleFor } from './eligibility.js';
import type { EventLog } from './event-log.js';
import { historyOf, WINDOW } from './history.js';
import { LIKED, type Links, secondsOf } from './links.js';
import { Matcher } from './matcher.js';
import type { Scene } from './scene.js';
import type { Rules } from './signal-types.js';
import { visitorOf } from './visitor.js';

const [MOST_LESSONS, MOST_MOMENTS, FEWEST_LINKS] = [7000, 240, 3];
// More lessons than this would only repeat each other.
const LINKS_A_LESSON = 5;
const LONG_HISTORY = 200;
// Of the candidates that were not taken, the first few are all kept, and one in so many of the rest.
const [KEPT, THINNING] = [20, 4];

/** One user at a past moment: what the ranker would have known, and what they went on to take. */
export interface Lesson {
  features: Matrix;
  taken: Uint8Array;
  /** The log of how many candidates each row stands for. */
  offsets: Float32Array;
  weight: number;
  signs: Signs;
  /** How many of the ten most liked lately were taken. */
  popularHits: number;
}

export interface LessonPlan {
  at: number;
  rules: Rules;
  excludeSeen?: boolean;
  onProgress?: OnProgress;
}

/** Walks a new scene through the past, and so sees at each moment only what was known then. */
export function lessonsFrom(
  log: EventLog,
  scene: Scene,
  { at, rules, excludeSeen, onProgress }: LessonPlan,
): Lesson[] {
  const { links } = scene.graph;
  const first = 1000 * links.times.reduce((least, time) => Math.min(least, time), secondsOf(at));
  const window = Math.min(WINDOW, (at - first) / 3);
  const names = new Map(log.users().map((user) => [hashString(user), user]));
  const matcher = new Matcher(scene);
  const lessons: Lesson[] = [];
  const read = new Map<number, TasteEvent[]>();
  const chosen = choose(links, first, at, window);
  for (const [done, { moment, user, draw }] of chosen.entries()) {
    if (done % 100 === 0) onProgress?.({ step: 'Learning from the past', done, total: chosen.length });
    if (moment > scene.at) scene.advance(moment);
    const events = read.get(user) ?? log.eventsOf(names.get(links.hashes[user]) as string);
    read.set(user, events);
    const visitor = visitorOf(historyOf(events, moment, scene.shelf, rules), scene, links.hashes[user]);
    const eligible = eligibleFor(visitor, scene, { excludeSeen, knownOnly: true });
    const later = historyOf(
      events.filter(({ time }) => time > moment && time <= moment + window),
      moment + window,
      scene.shelf,
      rules,
    );
    const wanted = new Set(
      later.responses.flatMap(({ item, liked }) => (liked && eligible[item] ? item : [])),
    );
    if (wanted.size === 0) continue;
    matcher.meet(visitor, eligible);
    const all = matcher.candidates(visitor, eligible);
    const isWhole = (item: number, rank: number) => rank < KEPT || wanted.has(item);
    const ranks = [...all.keys()].filter(
      (rank) => isWhole(all[rank], rank) || (rank + draw) % THINNING === 0,
    );
    const taken = Uint8Array.from(ranks, (rank) => Number(wanted.has(all[rank])));
    const hits = taken.reduce((total, one) => total + one, 0);
    if (hits === 0) continue;
    const popular = topOf(scene.trends.counts.likedLately, 10, (item) => eligible[item] > 0);
    lessons.push({
      features: matcher.describe(
        visitor,
        ranks.map((rank) => all[rank]),
      ),
      taken,
      offsets: Float32Array.from(ranks, (rank) => (isWhole(all[rank], rank) ? 0 : Math.log(THINNING))),
      weight: Math.sqrt(Math.min(hits, 10)),
      signs: signsOf(visitor, scene),
      popularHits: popular.filter((item) => wanted.has(item)).length,
    });
  }
  return lessons;
}

/** A sample of the moments at which a user had a past and went on to like something. Recent ones are likelier. */
function choose({ starts, times, kinds, hashes }: Links, first: number, at: number, window: number) {
  const latest = at - window;
  const gap = Math.max(window / 15, Math.min(window, (at - first) / MOST_MOMENTS));
  const halfLife = Math.max(60 * DAY, (at - first) / 2);
  // A lesson takes longer the longer the history.
  const affordable = MOST_LESSONS / (1 + Math.min(1, times.length / (hashes.length || 1) / LONG_HISTORY));
  const top = new TopList(Math.ceil(Math.min(affordable, times.length / LINKS_A_LESSON)));
  const found: { moment: number; user: number; draw: number }[] = [];
  for (let user = 0; user < hashes.length && window > 0; user++) {
    let next = Number.POSITIVE_INFINITY;
    for (let link = starts[user] + FEWEST_LINKS; link < starts[user + 1]; link++) {
      if (kinds[link] < LIKED) continue;
      const time = times[link] * 1000;
      const from = Math.max(time - window, times[starts[user] + FEWEST_LINKS - 1] * 1000);
      // Steps count back from the latest moment.
      for (
        let step = Math.min(next, Math.floor((latest - from) / gap));
        step >= 0 && latest - step * gap < time;
        next = --step
      ) {
        const hash = salt(hashes[user], step);
        // Weighted sampling without replacement (Efraimidis and Spirakis 2006).
        const key = -(step * gap) / halfLife - Math.log2(-Math.log((hash + 1) / 2 ** 53));
        if (key > top.least)
          top.offer(found.push({ moment: latest - step * gap, user, draw: hash % THINNING }) - 1, key);
      }
    }
  }
  return top
    .places()
    .map((place) => found[place])
    .sort((a, b) => a.moment - b.moment || a.user - b.user);
}
