import { indices } from '../stats/random.js';
import { quantile } from '../stats/vector.js';

/** Masks of the rows that each fit leaves out. Near-duplicates are always on one side. */
export interface Splits {
  /** Every row is in exactly one. */
  folds: Uint8Array[];
  /** The newest fifth, where rows have times. */
  latest?: Uint8Array;
}

/** The rows that a mask marks, or with `mark` 0 those that it does not. */
export function rowsOf(mask: Uint8Array, mark = 1): Int32Array {
  return indices(mask.length).filter((row) => mask[row] === mark);
}

/** Deals each group of near-duplicates to the fold that has least of its class. `groups` names its first row. */
export function dealFolds(labels: Int32Array, groups: Int32Array, classes: number): Uint8Array[] {
  // With many rows, leaving out a third costs little accuracy and saves half the time.
  const count = labels.length < 4000 ? 5 : 3;
  const folds = Array.from({ length: count }, () => ({
    mask: new Uint8Array(labels.length),
    ofClass: new Int32Array(classes),
    rows: 0,
  }));
  const foldOf = new Array<(typeof folds)[number]>(labels.length);
  labels.forEach((label, row) => {
    foldOf[groups[row]] ??= folds.reduce((best, fold) =>
      (fold.ofClass[label] - best.ofClass[label] || fold.rows - best.rows) < 0 ? fold : best,
    );
    const fold = foldOf[groups[row]];
    fold.mask[row] = 1;
    fold.ofClass[label]++;
    fold.rows++;
  });
  return folds.map(({ mask }) => mask);
}

/**
 * What each row counts in the fit on all rows, so that they weigh as much together as a fold's did. At full
 * weight its logits would be larger than those that it was calibrated on, and it would be overconfident.
 */
export function refitWeight({ folds }: Splits): number {
  return 1 - 1 / folds.length;
}

const LATEST_SHARE = 0.2;
const FEWEST_LATEST = 20;

/** Marks the groups first seen in the newest fifth of the rows, unless times are too few or too coarse for that. */
export function latestRows(
  times: readonly (number | undefined)[],
  groups: Int32Array,
): Uint8Array | undefined {
  const known = times.filter((time) => time !== undefined);
  if (known.length < times.length / 2) return undefined;
  const firstSeen = new Float64Array(times.length).fill(Number.POSITIVE_INFINITY);
  times.forEach((time, row) => {
    firstSeen[groups[row]] = Math.min(firstSeen[groups[row]], time ?? Number.NEGATIVE_INFINITY);
  });
  const cut = quantile(known, 1 - LATEST_SHARE);
  // Many rows may share the time at the cut. They go to the side that leaves enough to learn from.
  return [(time: number) => time >= cut, (time: number) => time > cut]
    .map((isLate) => Uint8Array.from(groups, (group) => Number(isLate(firstSeen[group]))))
    .find((mask) => rowsOf(mask).length >= FEWEST_LATEST && rowsOf(mask).length <= mask.length / 2);
}
