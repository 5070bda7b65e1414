import { clamp } from '../stats/vector.js';
import { typical } from './habits.js';
import { earlier, type History, recentCount } from './history.js';
import { cosine, longHorizon, type Profile, shortHorizon } from './profile.js';
import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

/** What confidence is worked out from. */
export interface Signs {
  /** Responses in the last 30 days, and in all. */
  recent: number;
  total: number;
  /** The cosine of the two horizons, or 1 where there is only the short one. */
  agreement: number;
  /** Of the short horizon's genres, from 0 to 1. */
  entropy: number;
  /** The share of the short horizon that is skips, dislikes and items passed over. */
  skips: number;
  /** The log of how much less known the short horizon's items are than the best known. */
  rarity: number;
}

/** A weighted sum of `termsOf`, and the sums at even steps through the users that it was fitted on. */
export interface ConfidenceModel {
  weights: number[];
  quantiles: number[];
}

export const termsOf = ({ recent, total, agreement, entropy, skips, rarity }: Signs) => [
  Math.log1p(recent),
  Math.log1p(total),
  agreement,
  entropy,
  skips,
  rarity,
];

export const PRIOR_CONFIDENCE: ConfidenceModel = {
  weights: [0.3, 0.2, 0.5, -0.5, -0.5, 0.5],
  quantiles: [0.3, 1.1, 1.7, 2.3, 3.3],
};

/** Now, and at the end of each visit before. A visit that never was counts as no confidence. */
const MEMORY = [0.4, 0.3, 0.2, 0.1];

export const TIERS = ['low', 'middle', 'high'] as const;
/** Where the middle and the high tier begin. */
export const THRESHOLDS = [0.4, 0.7];
export const tierOf = (confidence: number) => THRESHOLDS.findLastIndex((own) => confidence > own) + 1;

export function signsOf(
  { history, short, long }: Pick<Profile, 'short' | 'long'> & { history: History },
  scene: Scene,
): Signs {
  const { genres } = scene;
  const mix = new Float64Array(genres.names.length);
  let [mixed, against, weight] = [0, 0, 1e-12];
  short.signals.forEach(({ item }, n) => {
    const own = short.weights[n];
    weight += Math.abs(own);
    if (own < 0) against -= own;
    else
      for (const genre of genres.of[item]) {
        mix[genre] += own;
        mixed += own;
      }
  });
  const nats = mix.reduce(
    (total, own) => (own > 0 ? total - (own / mixed) * Math.log(own / mixed) : total),
    0,
  );
  return {
    recent: recentCount(history),
    total: history.responses.length,
    agreement: long.signals.length > 0 ? cosine(short.vector, long.vector) : 1,
    entropy: mix.length > 1 ? nats / Math.log(mix.length) : 0,
    skips: against / weight,
    rarity: -typical(short, (item) => scene.fameOf(item)),
  };
}

export const sumOf = (signs: Signs, weights: readonly number[]) =>
  termsOf(signs).reduce((total, term, k) => total + term * weights[k], 0);

/** The share of users with a lower sum, so that every tier is used. */
function fitted(signs: Signs, { weights, quantiles }: ConfidenceModel): number {
  const total = sumOf(signs, weights);
  const above = quantiles.findIndex((quantile) => quantile > total);
  if (above <= 0) return above < 0 ? 1 : 0;
  const [low, high] = quantiles.slice(above - 1, above + 1);
  return (above - 1 + (total - low) / (high - low)) / (quantiles.length - 1);
}

const plain = ({ recent, agreement, entropy }: Signs) =>
  clamp(Math.min(recent / 20, 1) * agreement * (1 - entropy / 2));

/** From 0 to 1. With no model, by the plain formula. */
export function confidenceOf(visitor: Visitor, scene: Scene, model: ConfidenceModel | undefined): number {
  const { history, visits } = visitor;
  const rate = (signs: Signs) => (model ? fitted(signs, model) : plain(signs));
  const then = (at: number) => {
    const past = earlier(history, at);
    return {
      history: past,
      short: shortHorizon(past, scene.vectors),
      long: longHorizon(past, scene.vectors),
    };
  };
  return MEMORY.slice(0, visits.length).reduce(
    (total, share, back) => total + share * rate(signsOf(back === 0 ? visitor : then(visits[back]), scene)),
    0,
  );
}
