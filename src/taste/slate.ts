import type { Random } from '../stats/random.js';
import type { Limits } from './eligibility.js';
import type { Source } from './mix.js';
import { draw, type Odds, propensityOf, renamed } from './odds.js';
import type { Plan } from './plan-slate.js';
import type { Scene } from './scene.js';

/** A blurb as it was shown. */
export interface ShownBlurb {
  id: string;
  template: number;
  model: string;
  text: string;
}

export interface Slot {
  item: string;
  source: Source;
  propensity: number;
  blurb?: ShownBlurb;
}

/** A list that was served, as the log keeps it. */
export interface Slate {
  id: string;
  user: string;
  time: number;
  version: number;
  confidence: number;
  slots: Slot[];
  /** Absent for a caller's own candidates, which no other policy could have chosen from. */
  odds?: Odds<string>;
  limits: Pick<Limits, 'excludeSeen' | 'maxMaturity'> & { exclude?: string[] };
  /** The genre that every slot has, if there is one. */
  genre?: string;
  /** In a live split: which one, and whether the user is in its trial. */
  split?: { since: number; trial: boolean };
}

export function drawSlots({ odds, sources }: Plan, { shelf, genres }: Scene, random: Random) {
  const { items, isHoldout } = draw(odds, random);
  const slots = items.map(
    (item, place): Slot => ({
      item: shelf.items[item].id,
      source: isHoldout ? 'holdout' : sources[place],
      propensity: propensityOf(odds, item, place),
    }),
  );
  const shared =
    items.length > 2
      ? genres.of[items[0]].find((genre) => items.every((item) => genres.of[item].includes(genre)))
      : undefined;
  return {
    slots,
    odds: renamed(odds, (item) => shelf.items[item].id),
    genre: genres.names[shared ?? -1] as string | undefined,
  };
}
