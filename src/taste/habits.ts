import { DAY } from '../base/calendar.js';
import { recentCount } from './history.js';
import { averaged, type Weighted } from './profile.js';
import { ERAS, eraBand, type Scene } from './scene.js';
import type { Visitor } from './visitor.js';

const MOST_READ = 150;

/** The weighted mean of something over a horizon's latest signals. */
export function typical({ signals, weights }: Weighted, of: (item: number, time: number) => number): number {
  let total = 0;
  let weight = 1e-9;
  for (let n = Math.max(0, signals.length - MOST_READ); n < signals.length; n++) {
    total += Math.abs(weights[n]) * of(signals[n].item, signals[n].time);
    weight += Math.abs(weights[n]);
  }
  return total / weight;
}

const likedShare = ({ signals }: Weighted) =>
  (signals.filter(({ liked }) => liked).length + 1) / (signals.length + 2);

/** How active the user is, and whether they go for the new or the old, the famous or the obscure. */
export function habitsOf({ history, all, latest, visits }: Visitor, scene: Scene) {
  const { responses, at, joined } = history;
  const era = (item: number, time: number) => scene.eraOf(item, time);
  const fame = (item: number) => scene.fameOf(item);
  return {
    idle: Math.log((at - (visits[0] ?? at)) / DAY + 1),
    depth: Math.log1p(responses.length),
    tenure: Math.log((at - joined) / DAY + 1),
    density: Math.log1p(recentCount(history)),
    visits: Math.log1p(visits.length),
    habitEra: typical(all, era),
    latestEra: typical(latest, era),
    habitFame: typical(all, fame),
    latestFame: typical(latest, fame),
    habitHeat: typical(all, (item, time) => Math.log(scene.graph.weekOf(item, time - 1000) + 1)),
    habitLiked: likedShare(all),
  };
}

/** The direction that tells what the user liked from what they only tried. */
export function keennessOf({ all }: Visitor, scene: Scene): Float32Array {
  const usual = likedShare(all);
  const weights = new Float64Array(all.signals.map(({ liked }) => Number(liked) - usual));
  return averaged({ signals: all.signals, weights }, scene.vectors).vector;
}

// Everyone's shares count as this many of the user's own likes.
const PRIOR = { genres: 10, eras: 3 };

/** For each genre and each band of age, the log of its share of the user's likes over its share of everyone's. */
export function liftsOf({ all: { signals } }: Visitor, scene: Scene) {
  const { usual, shelf } = scene;
  const [genres, eras] = [new Float64Array(usual.genres.length), new Float64Array(ERAS)];
  let [likes, recentLikes, left] = [0, 0, 1];
  for (let n = signals.length - 1; n >= 0; n--, left *= 0.97) {
    const { item, liked, time } = signals[n];
    const weight = liked ? 1 : 0.2;
    likes += weight;
    for (const genre of shelf.genres[item]) genres[genre] += weight;
    if (left < 0.02) continue;
    recentLikes += weight * left;
    eras[eraBand(scene.eraOf(item, time))] += weight * left;
  }
  return {
    genres: genres.map((own, genre) =>
      Math.log((own / usual.genres[genre] + PRIOR.genres) / (likes + PRIOR.genres)),
    ),
    eras: eras.map((own, band) =>
      Math.log((own / usual.eras[band] + PRIOR.eras) / (recentLikes + PRIOR.eras)),
    ),
  };
}
