import { DAY } from '../base/calendar.js';
import type { OnProgress } from '../base/progress.js';
import { usualType } from '../base/taste-event.js';
import { sum } from '../stats/vector.js';
import { attentionCurve, type Display, type DisplayedSlot } from './displays.js';
import type { EventLog } from './event-log.js';
import { linksOf } from './links.js';
import type { TasteModel } from './model.js';
import { holdoutChance, type Odds, propensityOf, renamed } from './odds.js';
import type { Trial } from './off-policy.js';
import { type Manner, type Policy, Recommender } from './recommender.js';
import { Scene } from './scene.js';
import type { Shelf } from './shelf.js';

/** `uniform` picks any item alike: for our own slates, any of the hold-out's. */
export interface Target {
  policy: Policy | 'uniform';
  model: TasteModel;
}

export interface Past {
  log: EventLog;
  shelf: Shelf;
  manner: Manner;
  onProgress?: OnProgress;
}

/** `holdoutWeight` is the slot's weight among the hold-out's slates alone. */
export type ReplayedTrial = Trial & { holdoutWeight?: number };

const MOST_SCENES = 400;
// A slate is planned just before its own display and anything done with it.
const JUST_BEFORE = 1;

/** Whether a display has the chances that a replay needs. */
export const isReplayable = ({ slate, slots }: Display) =>
  slate ? slate.odds !== undefined : slots.some(({ propensity }) => propensity !== undefined);

/** With no positions, a rating's propensity is the chance that this user rated this item at all. */
export const isSelfSelected = (displays: readonly Display[]) =>
  displays.every(({ slots }) =>
    slots.every(({ place, event }) => place === undefined && usualType(event.type) === 'rating'),
  );

/** For the mean rating, had every user rated every item (Schnabel et al. 2016). */
export function ratingTrials(displays: readonly Display[], users: number, items: number): Trial[] {
  const ratings = sum(displays.map(({ slots }) => slots.length));
  return displays.flatMap(({ user, slots }) =>
    slots.map(({ item, event, propensity = 1 }) => ({
      user,
      item,
      reward: event.value ?? 0,
      weight: ratings / (users * items * propensity),
      attention: 1,
      outside: 0,
    })),
  );
}

/** Works out, for each target, what it would have shown at each display from what was known then. */
export function replayTrials(
  all: readonly Display[],
  targets: readonly Target[],
  past: Past,
): ReplayedTrial[][] {
  const { log, shelf, manner, onProgress } = past;
  const displays = all.toSorted((a, b) => a.time - b.time);
  const attention = attentionCurve(displays);
  const recommender = new Recommender(
    new Scene(shelf, linksOf(log, log.last, shelf, manner, onProgress)),
    manner,
  );
  const step = Math.max(DAY / 24, ((displays.at(-1)?.time ?? 0) - displays[0]?.time) / MOST_SCENES);
  const numberOf = (id: string) => shelf.find(id) ?? -1;
  const trials = targets.map((): ReplayedTrial[] => []);
  for (const [done, display] of displays.entries()) {
    if (done % 100 === 0) onProgress?.({ step: 'Replaying slates', done, total: displays.length });
    const { user, time, slate, slots } = display;
    const logged = slate?.odds && renamed(slate.odds, numberOf);
    const planned = ({ policy, model }: Target): Odds<number> | undefined => {
      if (policy === 'uniform') return logged && { ...logged, holdout: logged.pool.length > 0 ? 1 : 0 };
      if (time - JUST_BEFORE >= recommender.scene.at + step) recommender.scene.advance(time - JUST_BEFORE);
      const size = logged?.planned.length ?? Math.max(...slots.map(({ place = 0 }) => place + 1));
      const exclude = slate?.limits.exclude?.map(numberOf);
      const visitor = recommender.visitor(user, log.eventsOf(user), time - JUST_BEFORE);
      return {
        ...recommender.plan(visitor, model, { ...slate?.limits, exclude, size, policy }).odds,
        holdout: 0,
      };
    };
    targets.forEach((target, at) => {
      const odds = planned(target);
      trials[at].push(
        ...(logged && odds ? pooled(display, logged, odds, attention) : exact(display, odds, shelf.size)),
      );
    });
  }
  return trials;
}

const wantedAt = (odds: Odds<number>, place: number) =>
  odds.holdout === 1
    ? odds.pool.map((item) => ({ item, chance: holdoutChance(odds, item) }))
    : (odds.planned[place] ?? []);

/** A log gives only the chance of an item at the position where it was shown, so only that position can match. */
function exact({ user, slots }: Display, target: Odds<number> | undefined, items: number): Trial[] {
  return slots.flatMap(({ item, place = 0, propensity, credited }) => {
    if (propensity === undefined) return [];
    const weight = (target ? propensityOf(target, item, place) : 1 / items) / propensity;
    return {
      user,
      item,
      reward: Number(credited),
      weight,
      attention: 1,
      wanted: target && wantedAt(target, place),
      outside: 0,
    };
  });
}

/** Our slates keep all their odds, so an item counts wherever it was shown, by the attention there (Li et al. 2018). */
function pooled(
  { user, slots: all }: Display,
  logged: Odds<number>,
  target: Odds<number>,
  attention: (place: number) => number,
): ReplayedTrial[] {
  const slots = all.filter((slot): slot is DisplayedSlot & { place: number } => slot.logged !== undefined);
  const looks = slots.map(({ place }) => attention(place));
  const mass = (odds: Odds<number>, item: number) =>
    sum(slots.map(({ place }, at) => looks[at] * propensityOf(odds, item, place)));
  return slots.map(({ item, place, credited, logged: slot }, at) => {
    const wanted = wantedAt(target, place);
    const share = (looks[at] * slots.length) / sum(looks);
    return {
      user,
      item,
      reward: Number(credited),
      weight: mass(target, item) / mass(logged, item),
      attention: share,
      wanted: wanted.filter((own) => own.item >= 0),
      outside: share * sum(wanted.map((own) => (mass(logged, own.item) > 0 ? 0 : own.chance))),
      holdoutWeight:
        slot?.source === 'holdout' ? mass(target, item) / mass({ ...logged, holdout: 1 }, item) : undefined,
    };
  });
}
