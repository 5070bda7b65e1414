import { type Matrix, zeros } from '../stats/matrix.js';
import { dotAt, refine } from '../stats/subspace.js';
import type { Graph } from './graph.js';
import { arbitraryBasis, TEXT_WIDTH } from './item-text.js';
import { AGAIN, LIKED } from './links.js';
import type { Shelf } from './shelf.js';

export const SHARED_WIDTH = 32;
/** A vector has what co-engagement says of the item, and then what its text says. */
export const WIDTH = SHARED_WIDTH + TEXT_WIDTH;

const FIRST_ROUNDS = 4;
// The most of a vector that co-engagement takes from the text, as an item's links grow.
const SHARED = 0.6;

export interface ItemVectors {
  basis: Matrix;
  /** Rows of length 1, or of 0 where nothing is known. */
  vectors: Matrix;
}

/** A truncated SVD of who took up what, with popular items and busy users damped, beside the text's vectors. */
export function fitVectors(shelf: Shelf, graph: Graph, start?: Matrix): ItemVectors {
  const { starts, items, kinds } = graph.links;
  const damping = Float32Array.from(shelf.items, (_, item) => (graph.countOf(item) + 3) ** -0.35);
  const most = graph.userEnds.reduce((longest, end, user) => Math.max(longest, end - starts[user]), 0);
  const [columns, values] = [new Int32Array(most), new Float32Array(most)];
  const round = (from: Matrix) =>
    refine(from, (visit) => {
      graph.userEnds.forEach((end, user) => {
        const scale = 1 / Math.sqrt(end - starts[user]);
        let count = 0;
        for (let link = starts[user]; link < end; link++) {
          if (kinds[link] === AGAIN) continue;
          columns[count] = items[link];
          values[count++] = scale * damping[items[link]] * (kinds[link] === LIKED ? 1 : 0.5);
        }
        if (count > 1) visit(columns, values, count);
      });
    });
  let { basis, singular } = round(start ?? arbitraryBasis(shelf.size, SHARED_WIDTH));
  for (let rounds = start ? 0 : FIRST_ROUNDS - 1; rounds > 0; rounds--) ({ basis, singular } = round(basis));

  const vectors = zeros(shelf.size, WIDTH);
  const [to, text] = [vectors.values, shelf.vectors.values];
  for (let item = 0, at = 0; item < shelf.size; item++, at += WIDTH) {
    // The first direction is only how popular an item is.
    for (let k = 1; k < SHARED_WIDTH; k++) to[at + k] = basis.values[item * SHARED_WIDTH + k] * singular[k];
    const length = Math.sqrt(dotAt(to, at, to, at, SHARED_WIDTH));
    const hasText = dotAt(text, item * TEXT_WIDTH, text, item * TEXT_WIDTH, TEXT_WIDTH) > 0;
    const count = graph.countOf(item);
    const share = length < 1e-9 ? 0 : hasText ? (SHARED * count) / (count + 1) : 1;
    for (let k = 0; k < SHARED_WIDTH; k++) to[at + k] *= share && Math.sqrt(share) / length;
    for (let k = 0; k < TEXT_WIDTH; k++)
      to[at + SHARED_WIDTH + k] = text[item * TEXT_WIDTH + k] * Math.sqrt(1 - share);
  }
  // A direction that has died out can't come back by itself.
  return { basis: singular.includes(0) ? arbitraryBasis(shelf.size, SHARED_WIDTH) : basis, vectors };
}
