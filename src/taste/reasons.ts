import { rowOf } from '../stats/matrix.js';
import type { Source } from './mix.js';
import { cosine } from './profile.js';
import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

// Below this cosine, the likeness would not be one that a user could see.
const ALIKE = 0.4;
// As a share of the most popular item's heat.
const POPULAR = 0.05;

const TAKERS = 300;

/** Whether two items share a genre, a word or a recent taker. In a small log, vectors can be near by chance. */
function areRelated(a: number, b: number, { shelf, graph }: Scene): boolean {
  const { starts, members } = shelf.wording.byItem;
  const traits: ((item: number) => Iterable<number>)[] = [
    (item) => shelf.genres[item],
    (item) => members.subarray(starts[item], starts[item + 1]),
    (item) =>
      graph.takers.subarray(graph.latestFrom(item, TAKERS), graph.itemEnds[item]).map((taker) => taker >> 2),
  ];
  return traits.some((of) => {
    const own = new Set(of(a));
    return [...of(b)].some((trait) => own.has(trait));
  });
}

/** One true sentence on why an item is in a slate. */
export function reasonFor(item: number, source: Source, { all, seen }: Visitor, scene: Scene): string {
  const { shelf, genres, vectors, graph } = scene;
  const names =
    shelf.genreNames.length > 0 ? genres.of[item].slice(0, 2).map((genre) => genres.names[genre]) : [];
  const within = names.length > 0 ? ` in ${names.join(' and ')}` : '';
  if (source === 'holdout') return 'Picked at random from what may suit you.';
  if (seen.has(item)) return 'You have had it before, and people come back for it.';
  if (source === 'diverse') return `A change from your usual${within && `,${within}`}.`;
  if (source === 'exploration') return `Something to try${within}, near your taste.`;
  let [closest, best] = [-1, 0];
  for (let n = Math.max(0, all.signals.length - 200); source === 'personal' && n < all.signals.length; n++) {
    if (!all.signals[n].liked) continue;
    const likeness = cosine(rowOf(vectors, item), rowOf(vectors, all.signals[n].item));
    const score = likeness * (1 + all.weights[n] / 4);
    if (likeness >= ALIKE && score > best) [closest, best] = [all.signals[n].item, score];
  }
  if (closest >= 0 && areRelated(item, closest, scene))
    return `Like ${shelf.nameOf(closest)}, which you chose.`;
  if (graph.countOf(item) === 0) return `New${within}.`;
  return scene.heat[item] > POPULAR ? `Popular${within}.` : `Chosen by others${within}.`;
}
