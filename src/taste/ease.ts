import { type Matrix, type Multiply, rowOf, zeros } from '../stats/matrix.js';
import { topOf } from '../stats/top-list.js';
import { whitening } from '../stats/whitening.js';
import { LIKED } from './links.js';
import type { Scene } from './scene.js';

const [MOST_ITEMS, RIDGE, MOST_LIKES] = [2000, 200, 500];

/** EASE (Steck 2019) on the most liked items: a row of scores for each user, given the items that they like. */
export async function easeScores(
  { graph, trends }: Scene,
  likes: readonly (readonly number[])[],
  multiply: Multiply,
): Promise<{ items: number[]; scores: Matrix }> {
  const items = topOf(trends.counts.liked, MOST_ITEMS, (item) => trends.counts.liked[item] > 0);
  const size = items.length;
  const columnOf = new Int32Array(trends.born.length).fill(-1);
  items.forEach((item, column) => {
    columnOf[item] = column;
  });
  const gram = zeros(size, size);
  const { starts, kinds } = graph.links;
  graph.userEnds.forEach((end, user) => {
    const own: number[] = [];
    for (let link = end - 1; link >= starts[user] && own.length < MOST_LIKES; link--)
      if (kinds[link] === LIKED && columnOf[graph.links.items[link]] >= 0)
        own.push(columnOf[graph.links.items[link]]);
    for (const a of own) for (const b of own) gram.values[a * size + b]++;
  });
  const queries = zeros(likes.length, size);
  likes.forEach((own, user) => {
    for (const item of own) if (columnOf[item] >= 0) queries.values[user * size + columnOf[item]] = 1;
  });
  // The inverse of the Gram matrix plus the ridge is this times its transpose.
  const root = await whitening(gram, RIDGE, multiply);
  const diagonal = items.map((_, row) =>
    rowOf(root, row).reduce((squares, value) => squares + value ** 2, 0),
  );
  const scores = await multiply(await multiply(queries, root), root, 'b');
  return {
    items,
    scores: { ...scores, values: scores.values.map((value, at) => -value / diagonal[at % size]) },
  };
}
