import { DAY } from '../../base/calendar.js';
import type { OnProgress } from '../../base/progress.js';
import { isGuest, type TasteEvent, usualType } from '../../base/taste-event.js';
import { sum } from '../../stats/vector.js';
import { tierOf } from '../confidence.js';
import { attentionCurve, type Display } from '../displays.js';
import { COHORTS, cohortOf, earlier, type History, WINDOW } from '../history.js';
import type { TasteModel } from '../model.js';
import { cosine, currentTaste, HORIZONS, type Profile, shortShare } from '../profile.js';
import type { Recommender } from '../recommender.js';
import { visitorOf } from '../visitor.js';
import { mondayOf, Tally, WEEK } from './tally.js';

/** All that is known of one user. */
export interface Account {
  user: string;
  events: TasteEvent[];
  history: History;
  displays: Display[];
}

/** The last of these is everyone. */
export const GROUPS = [...COHORTS, 'all'] as const;

export interface Observed {
  /** Oldest first, each with a tally for each group. */
  weeks: { monday: number; groups: Tally[] }[];
  /** For the users who are in each cohort now and were shown something lately: then, and in their weeks before. */
  cohorts: { lately: Tally; before: Tally; matured: Tally }[];
  /** By the cohort at the time, over all the weeks. The last is everyone. */
  whole: Tally[];
  everyone: { lately: Tally; before: Tally };
}

const LATELY = 4 * WEEK;
// The weeks just before are left out of "before", so that a slow decay shows.
const BEFORE = 9 * WEEK;
const PROFILES_A_CELL = 100;

export interface Watch {
  recommender: Recommender;
  model: TasteModel;
  at: number;
  weeks: number;
  onProgress?: OnProgress;
}

/** `accounts` must be in random order, since only the first of each week have their profiles worked out. */
export function observe(accounts: readonly Account[], watch: Watch): Observed {
  const { recommender, at, onProgress } = watch;
  const { genres, trends } = recommender.scene;
  const tally = () => new Tally(genres.names.length);
  const first = mondayOf(at) - (watch.weeks - 1) * WEEK;
  const observed: Observed = {
    weeks: Array.from({ length: watch.weeks }, (_, week) => ({
      monday: first + week * WEEK,
      groups: GROUPS.map(tally),
    })),
    cohorts: COHORTS.map(() => ({ lately: tally(), before: tally(), matured: tally() })),
    whole: GROUPS.map(tally),
    everyone: { lately: tally(), before: tally() },
  };
  const attention = attentionCurve(accounts.flatMap(({ displays }) => displays));
  for (const [done, { user, events, history, displays }] of accounts.entries()) {
    if (done % 200 === 0) onProgress?.({ step: 'Going through users', done, total: accounts.length });
    const own = observed.cohorts[cohortOf(at - history.joined)];
    const isStaying = !isGuest(user) && displays.some(({ time }) => time > at - LATELY);
    const talliesAt = (time: number): Tally[] => {
      const week = observed.weeks[Math.floor((time - first) / WEEK)];
      if (!week || time > at) return [];
      const groups = isGuest(user) ? [COHORTS.length] : [cohortOf(time - history.joined), COHORTS.length];
      const period = time > at - LATELY ? 'lately' : time < at - BEFORE ? 'before' : undefined;
      const found = [
        ...groups.flatMap((group) => [week.groups[group], observed.whole[group]]),
        ...(period ? [observed.everyone[period]] : []),
        ...(isStaying ? [own[period ?? 'matured']] : []),
      ];
      for (const { users } of found) users.add(user);
      return found;
    };
    const addGenres = (counts: Float64Array, item: number) => {
      for (const genre of genres.of[item]) counts[genre] += 1 / genres.of[item].length;
    };

    const firstShown = new Map<number, number>();
    for (const display of displays) {
      for (const { item } of display.slots) if (!firstShown.has(item)) firstShown.set(item, display.time);
      for (const into of talliesAt(display.time)) {
        countDisplay(into, display, at, attention);
        for (const { item } of display.slots) addGenres(into.recommended, item);
      }
    }
    for (const { item, time, liked } of history.responses) {
      const shown = liked ? firstShown.get(item) : undefined;
      for (const into of talliesAt(time)) {
        if (liked) addGenres(into.chosen, item);
        if (shown !== undefined && shown <= time)
          into.latencies.push(Math.max(0, shown - Math.max(history.joined, trends.born[item])) / DAY);
      }
      if (liked) firstShown.delete(item);
    }
    for (const event of events) {
      const score = satisfactionOf(event, recommender.manner.ratingScale);
      if (score !== undefined) for (const into of talliesAt(event.time)) into.satisfaction.add(user, score);
    }
    const moments = [...displays, ...history.responses].map(({ time }) => time).sort((a, b) => a - b);
    for (const time of new Map(moments.map((own) => [mondayOf(own), own])).values()) {
      const tallies = isGuest(user) ? [] : talliesAt(time);
      if (tallies[0]?.stale.clusters < PROFILES_A_CELL)
        countProfile(tallies, user, earlier(history, time), watch);
    }
  }
  return observed;
}

function countDisplay(
  into: Tally,
  { user, time, slate, slots }: Display,
  at: number,
  attention: (place: number) => number,
): void {
  into.skips.add(user, Number(!slots.some(({ credited }) => credited)));
  for (const { place = 0, taken, credited, logged, event } of slots) {
    const isClicked = Number(credited && (taken as number) - event.time <= DAY);
    into.clicks.add(user, isClicked);
    if (place < 10 && at - time >= WINDOW) into.precision.add(user, Number(taken !== undefined));
    if (logged?.source === 'personal' || logged?.source === 'diverse')
      into[logged.source].add(user, Number(credited), attention(place));
    if (slate && place < 10 && logged?.source !== 'holdout')
      into.tiers[tierOf(slate.confidence)].add(user, Number(credited));
  }
}

/** From 0 to 1. A survey is read on the rating scale, or out of 5 where there are no ratings. */
function satisfactionOf({ type, value }: TasteEvent, scale: number): number | undefined {
  const usual = usualType(type);
  if (usual === 'like' || usual === 'dislike') return Number(usual === 'like');
  if (usual === 'thumbs') return Number((value ?? 1) > 0);
  if (value === undefined || (usual !== 'rating' && usual !== 'satisfaction')) return undefined;
  return Math.min(1, value / (usual === 'satisfaction' && scale === 1 ? 5 : scale));
}

function countProfile(
  tallies: readonly Tally[],
  user: string,
  history: History,
  { recommender, model }: Watch,
): void {
  if (history.responses.length === 0) return;
  const [now, then] = [history, earlier(history, history.at - WINDOW)].map((own) => {
    const visitor = visitorOf(own, recommender.scene, -1);
    const confidence = recommender.confidence(visitor, model);
    return { visitor, confidence, taste: currentTaste(visitor, confidence) };
  });
  const { age, halfLife } = evidenceOf(now.visitor, now.confidence, history.at);
  for (const into of tallies) {
    if (then.visitor.visits.length > 0) into.stability.add(user, cosine(now.taste, then.taste));
    into.stale.add(user, Number(age > halfLife));
    into.evidenceAges.push(age);
  }
}

/** The age in days that half of the current taste's weight is older than, and its blend of the two half-lives. */
export function evidenceOf(
  { short, long }: Profile,
  confidence: number,
  at: number,
): { age: number; halfLife: number } {
  const share = shortShare(long, confidence);
  const parts = [short, long].flatMap(({ signals, weights }, which) => {
    const total = sum(weights.map(Math.abs)) || 1;
    return signals.map(({ time }, n) => ({
      time,
      weight: ((which ? 1 - share : share) * Math.abs(weights[n])) / total,
    }));
  });
  let left = 0.5;
  const middle = parts
    .sort((a, b) => b.time - a.time)
    .find(({ weight }) => {
      left -= weight;
      return left <= 1e-9;
    });
  return {
    age: (at - (middle?.time ?? at)) / DAY,
    halfLife: share * HORIZONS.short + (1 - share) * HORIZONS.long,
  };
}
