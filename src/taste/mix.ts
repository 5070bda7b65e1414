import { clamp } from '../stats/vector.js';
import { THRESHOLDS } from './confidence.js';

export const SOURCES = ['personal', 'diverse', 'popular', 'exploration', 'holdout'] as const;
export type Source = (typeof SOURCES)[number];

/** The shares of the first four sources, at low, middle and high confidence. */
const MIXES = [
  [0.3, 0, 0.4, 0.3],
  [0.6, 0.3, 0.1, 0],
  [0.85, 0.15, 0, 0],
];
// A mix holds from its threshold up, and is eased into over this much below it.
const RAMP = 0.1;

/** How many slots each source gets. `dither` is from 0 to 1, and makes 8.5 slots 8 or 9. */
export function slotsFor(confidence: number, size: number, dither: number) {
  const [toMiddle, toHigh] = THRESHOLDS.map((threshold) => clamp((confidence - threshold) / RAMP + 1));
  const [low, middle, high] = MIXES;
  let [reached, given] = [0, 0];
  const [personal, diverse, popular, exploration] = low.map((share, k) => {
    reached += share + toMiddle * (middle[k] - share) + toHigh * (high[k] - middle[k]);
    const slots = Math.min(size, Math.floor(reached * size + clamp(dither, 1e-6, 1 - 1e-6))) - given;
    given += slots;
    return slots;
  });
  return { personal, diverse, popular, exploration };
}

/** A tenth, rounded up. A slate of one has no room for a second genre. */
export const crossGenreFloor = (size: number) => (size > 1 ? Math.ceil(size / 10) : 0);
