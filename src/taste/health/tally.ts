import { DAY } from '../../base/calendar.js';
import { Ratio } from '../../stats/ratio.js';
import { sum } from '../../stats/vector.js';

/** What a group of users did over some time. Each ratio is by user. */
export class Tally {
  readonly users = new Set<string>();
  /** Slots that were taken up within a day. */
  readonly clicks = new Ratio();
  /** Of the first ten slots whose 30 days are over, those that were taken up. */
  readonly precision = new Ratio();
  readonly satisfaction = new Ratio();
  /** Successes for each unit of attention, so that a later position is no handicap. */
  readonly personal = new Ratio();
  readonly diverse = new Ratio();
  /** Slates of which nothing was taken. */
  readonly skips = new Ratio();
  /** Successes a slot, by tier of confidence. */
  readonly tiers = [new Ratio(), new Ratio(), new Ratio()];
  readonly stability = new Ratio();
  /** Profiles whose evidence is older than its half-life. */
  readonly stale = new Ratio();
  /** In days. */
  readonly evidenceAges: number[] = [];
  readonly latencies: number[] = [];
  /** Slots and choices, by genre. */
  readonly recommended: Float64Array;
  readonly chosen: Float64Array;

  constructor(genres: number) {
    this.recommended = new Float64Array(genres);
    this.chosen = new Float64Array(genres);
  }
}

export const WEEK = 7 * DAY;

/** The Monday, in UTC, on or before a time. */
export const mondayOf = (time: number) => Math.floor((time - 4 * DAY) / WEEK) * WEEK + 4 * DAY;

const FEWEST_CHOICES = 30;

/** KL(chosen ‖ recommended) in nats, less what chance alone would give (Miller 1955). Steck (2018) calls it miscalibration. */
export function genreDivergence({ chosen, recommended }: Tally): number | undefined {
  const [choices, slots] = [chosen, recommended].map(sum);
  if (choices < FEWEST_CHOICES || slots < FEWEST_CHOICES) return undefined;
  let divergence = 0;
  chosen.forEach((count, genre) => {
    const share = count / choices;
    if (share > 0)
      divergence += share * Math.log(share / (0.99 * (recommended[genre] / slots) + 0.01 * share));
  });
  return Math.max(0, divergence - (chosen.filter(Boolean).length - 1) / (2 * choices));
}
