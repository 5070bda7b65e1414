import { topOf } from '../stats/top-list.js';
import { sum } from '../stats/vector.js';
import type { Genres } from './genres.js';
import { type Profile, shortShare, type Weighted } from './profile.js';

/** Each genre's share of a horizon. An item with several genres is split between them. */
export function genreShares({ signals, weights }: Weighted, genres: Genres): Float64Array {
  const shares = new Float64Array(genres.names.length);
  signals.forEach(({ item }, n) => {
    for (const genre of genres.of[item]) shares[genre] += weights[n] / genres.of[item].length;
  });
  const positive = shares.map((share) => Math.max(0, share));
  const total = sum(positive) || 1;
  return positive.map((share) => share / total);
}

/** The same for the current taste: `confidence` times the short horizon's, and the rest times the long's. */
export function currentShares({ short, long }: Profile, confidence: number, genres: Genres): Float64Array {
  const [ofShort, ofLong] = [short, long].map((horizon) => genreShares(horizon, genres));
  const share = shortShare(long, confidence);
  return ofShort.map((own, genre) => share * own + (1 - share) * ofLong[genre]);
}

/** The user's main genre, and a second if it is near in size and there are others left to cross to. */
export function mainGenres(shares: Float64Array): number[] {
  const [first, ...second] = topOf(shares, shares.length > 3 ? 2 : 1, (genre) => shares[genre] > 0);
  return first === undefined ? [] : [first, ...second.filter((genre) => shares[genre] >= shares[first] / 3)];
}
