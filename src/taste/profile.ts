import { DAY } from '../base/calendar.js';
import type { Matrix } from '../stats/matrix.js';
import { addTo, dotAt } from '../stats/subspace.js';
import { sum } from '../stats/vector.js';
import { earlier, type History, type Signal, VISIT_GAP } from './history.js';
import { WIDTH } from './item-vectors.js';

/** Half-lives in days. */
export const HORIZONS = { short: 14, long: 365 };

// Older signals have all but faded, and a request's time must not grow with a user's past.
const MOST_SIGNALS = 500;
// A lasting signal whose cosine with the long horizon is below this counts half.
const FAR = 0.15;
const MONTH = 30 * DAY;
const [DIVERGENT_MONTHS, DIVERGENT, CAUGHT_UP] = [6, 0.4, 0.85];

/** Signals with their faded weights, the largest of which is about 1. */
export interface Weighted {
  signals: readonly Signal[];
  weights: Float64Array;
}

export interface Horizon extends Weighted {
  /** Of length 1, or 0 where there is no evidence. */
  vector: Float32Array;
}

export interface Profile {
  short: Horizon;
  long: Horizon;
  /** Every response, each at its own type's half-life. */
  all: Weighted;
}

export const cosine = (a: Float32Array, b: Float32Array) => dotAt(a, 0, b, 0, WIDTH);

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(cosine(vector, vector));
  const scaled = new Float32Array(WIDTH);
  if (length > 1e-20) addTo(scaled, 0, vector, 0, 1 / length, WIDTH);
  return scaled;
}

/** Scaled up together, so that an old history does not fade to nothing. */
export function faded(
  signals: readonly Signal[],
  at: number,
  halfLife: (signal: Signal) => number,
): Weighted {
  const weights = new Float64Array(signals.length);
  let least = Number.POSITIVE_INFINITY;
  for (let n = 0; n < signals.length; n++) {
    weights[n] = (at - signals[n].time) / DAY / halfLife(signals[n]);
    least = Math.min(least, weights[n]);
  }
  for (let n = 0; n < signals.length; n++)
    weights[n] = signals[n].weight * Math.exp((least - weights[n]) * Math.LN2);
  return { signals, weights };
}

export function averaged({ signals, weights }: Weighted, vectors: Matrix): Horizon {
  const total = new Float32Array(WIDTH);
  for (let n = 0; n < signals.length; n++)
    if (Math.abs(weights[n]) > 1e-4)
      addTo(total, 0, vectors.values, signals[n].item * WIDTH, weights[n], WIDTH);
  return { signals, weights, vector: unit(total) };
}

export function shortHorizon({ responses, ignored, at }: History, vectors: Matrix): Horizon {
  const signals = responses.slice(-MOST_SIGNALS);
  const { weights } = faded(signals, at, ({ halfLife }) => Math.min(halfLife, HORIZONS.short));
  if (signals.length === 0 || ignored.length === 0) return averaged({ signals, weights }, vectors);
  const passed = ignored.slice(-MOST_SIGNALS);
  const passedWeights = passed.map(
    ({ weight, time, halfLife }) => weight * 0.5 ** ((at - time) / DAY / halfLife),
  );
  // What was passed over can bend a taste, and must not outweigh it.
  const scale = Math.min(1, (0.5 * sum(weights.map(Math.abs))) / (sum(passedWeights.map(Math.abs)) || 1));
  return averaged(
    {
      signals: [...signals, ...passed],
      weights: Float64Array.from([...weights, ...passedWeights.map((weight) => weight * scale)]),
    },
    vectors,
  );
}

export function longHorizon({ responses, anchored, at }: History, { values }: Matrix): Horizon {
  const from = anchored === undefined ? Number.NEGATIVE_INFINITY : anchored - DIVERGENT_MONTHS * MONTH;
  const signals = responses.filter(({ lasting, time }) => lasting && time >= from).slice(-MOST_SIGNALS);
  const { weights } = faded(signals, at, ({ halfLife }) => Math.min(halfLife, HORIZONS.long));
  const total = new Float32Array(WIDTH);
  // The signals of one visit are all held against the horizon before it.
  let before: Float32Array | undefined;
  for (let n = 0; n < signals.length; n++) {
    const { item, time } = signals[n];
    if (time - signals[n - 1]?.time > VISIT_GAP) before = unit(total);
    const isAnchor = anchored !== undefined && time <= anchored;
    if (before && !isAnchor && dotAt(before, 0, values, item * WIDTH, WIDTH) < FAR) weights[n] /= 2;
    addTo(total, 0, values, item * WIDTH, weights[n], WIDTH);
  }
  return { signals, weights, vector: unit(total) };
}

export function profileOf(history: History, vectors: Matrix): Profile {
  return {
    short: shortHorizon(history, vectors),
    long: longHorizon(history, vectors),
    all: faded(history.responses.slice(-MOST_SIGNALS), history.at, ({ halfLife }) => halfLife),
  };
}

/** The short horizon's part of the current taste: all of it while there is no long one. */
export const shortShare = (long: Weighted, confidence: number) => (long.signals.length > 0 ? confidence : 1);

/** `confidence` times the short horizon, and the rest times the long. */
export function currentTaste(
  { short, long }: Pick<Profile, 'short' | 'long'>,
  confidence: number,
): Float32Array {
  const share = shortShare(long, confidence);
  return unit(short.vector.map((value, k) => share * value + (1 - share) * long.vector[k]));
}

/** Whether each of the last six months had activity far from the long horizon as it stood before them. */
export function needsReanchoring(history: History, vectors: Matrix): boolean {
  const since = history.at - DIVERGENT_MONTHS * MONTH;
  if (history.anchored !== undefined && history.anchored > since) return false;
  const before = longHorizon(earlier(history, since), vectors);
  if (before.signals.length === 0) return false;
  for (let month = 1; month <= DIVERGENT_MONTHS; month++) {
    const then = earlier(history, since + month * MONTH);
    const isActive = (then.responses.at(-1)?.time ?? 0) > then.at - MONTH;
    if (!isActive || cosine(shortHorizon(then, vectors).vector, before.vector) > DIVERGENT) return false;
  }
  return cosine(shortHorizon(history, vectors).vector, longHorizon(history, vectors).vector) < CAUGHT_UP;
}
