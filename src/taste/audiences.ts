import { hashString, salt } from '../stats/hash.js';
import { normaliseRows, rowOf, zeros } from '../stats/matrix.js';
import { addTo } from '../stats/subspace.js';
import { TopList, topOf } from '../stats/top-list.js';
import { classKey } from '../text/class-key.js';
import { COHORTS, cohortOf, WINDOW } from './history.js';
import { WIDTH } from './item-vectors.js';
import { LIKED } from './links.js';
import { FEWEST_USERS, noised } from './privacy.js';
import { cosine } from './profile.js';
import type { Scene } from './scene.js';

const [MOST_LISTED, MOST_GENRES, MOST_USERS] = [1000, 200, 20_000];

/** What a slate needs to know of cohorts and genres. It is worked out once for a scene. */
export class Audiences {
  /** The items, most popular first: for each cohort, and for each genre. */
  readonly byCohort: number[][];
  readonly byGenre: number[][];
  /** The genres, most popular first. */
  readonly leading: number[];
  readonly #adjacent: Map<number, number[]>;

  /** `editorial` lists the pairs of genres that may be adjacent. Without one, any pair may. */
  constructor(scene: Scene, editorial: readonly (readonly string[])[]) {
    const { genres, heat, shelf, trends, graph } = scene;
    const { cohort0, cohort1, cohort2 } = trends.counts;
    const sizes = cohortSizes(scene);
    this.byCohort = [cohort0, cohort1, cohort2].map((counts, cohort) => {
      const own = (item: number) =>
        counts[item] > 0.05
          ? noised(counts[item], salt(hashString(shelf.items[item].id), graph.size), 0.5)
          : 0;
      return topOf(
        sizes[cohort] < FEWEST_USERS ? heat : heat.map((hot, item) => hot + own(item)),
        MOST_LISTED,
      );
    });
    const lists = genres.names.map(
      () => new TopList(Math.ceil((20 * MOST_LISTED) / (genres.names.length + 80))),
    );
    const heats = new Float64Array(lists.length);
    genres.of.forEach((own, item) => {
      for (const genre of own) {
        lists[genre].offer(item, heat[item]);
        heats[genre] += heat[item] + 1e-9;
      }
    });
    this.byGenre = lists.map((list) => list.places());
    this.leading = topOf(heats, MOST_GENRES);
    this.#adjacent = adjacency(scene, this.leading, editorial);
  }

  adjacentTo(genre: number): readonly number[] {
    return this.#adjacent.get(genre) ?? [];
  }
}

/** The users of each cohort who have been active lately. */
function cohortSizes({ graph: { links, userEnds }, at }: Scene): number[] {
  const sizes = COHORTS.map(() => 0);
  userEnds.forEach((end, user) => {
    const isActive = end > links.starts[user] && at - links.times[end - 1] * 1000 < 3 * WINDOW;
    if (isActive) sizes[cohortOf(at - links.joined[user] * 1000)]++;
  });
  return sizes;
}

/** The genres that are among each one's nearest both by who likes them and by their vectors, and that are listed. */
function adjacency(scene: Scene, leading: readonly number[], editorial: readonly (readonly string[])[]) {
  const { genres, vectors, graph } = scene;
  const size = leading.length;
  const placeOf = new Map(leading.map((genre, place) => [genre, place]));
  const placesOf = genres.of.map((own) => own.flatMap((genre) => placeOf.get(genre) ?? []));
  const centres = zeros(size, WIDTH);
  placesOf.forEach((places, item) => {
    for (const place of places) addTo(centres.values, place * WIDTH, vectors.values, item * WIDTH, 1, WIDTH);
  });
  normaliseRows(centres);

  const together = zeros(size, size);
  const { starts, items, kinds } = graph.links;
  for (let user = 0; user < graph.userEnds.length; user += Math.ceil(graph.userEnds.length / MOST_USERS)) {
    const likes = new Map<number, number>();
    const from = Math.max(starts[user], graph.userEnds[user] - 100);
    for (let link = from; link < graph.userEnds[user]; link++)
      for (const place of kinds[link] === LIKED ? placesOf[items[link]] : [])
        likes.set(place, (likes.get(place) ?? 0) + 1);
    for (const [a, ofA] of likes)
      for (const [b, ofB] of likes)
        together.values[a * size + b] += (ofA * ofB) / (graph.userEnds[user] - from) ** 2;
  }

  const pairs = new Set(editorial.map((pair) => JSON.stringify(pair.map(classKey).sort())));
  const isListed = (a: number, b: number) =>
    pairs.size === 0 ||
    pairs.has(JSON.stringify([a, b].map((genre) => classKey(genres.names[genre])).sort()));
  return new Map(
    leading.map((genre, a) => {
      const nearest = (likeness: (b: number) => number) =>
        topOf(
          leading.map((_, b) => likeness(b)),
          Math.max(2, Math.ceil(size * 0.4)),
          (b) => b !== a,
        );
      const shared = (b: number) => together.values[a * size + b];
      const byUsers = nearest((b) => shared(b) / Math.sqrt(together.values[b * size + b] || 1)).filter(
        shared,
      );
      const byVectors = nearest((b) => cosine(rowOf(centres, a), rowOf(centres, b)));
      const both = byUsers.filter((b) => byVectors.includes(b)).map((b) => leading[b]);
      return [genre, both.filter((other) => isListed(genre, other))];
    }),
  );
}
