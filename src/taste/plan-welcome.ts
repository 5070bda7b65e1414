import { classKey } from '../text/class-key.js';
import { crossGenreFloor, type Source } from './mix.js';
import { certain } from './odds.js';
import { ceilingFor, firstOf, type Occasion, type Plan } from './plan-slate.js';

const QUIZ = 8;
// An item gives way once it has been passed over this much: about twice in first place.
const TIRED = 1.5;

/** For a user with no responses: the most popular of each genre in turn, and the genres to ask about. */
export function planWelcome(occasion: Occasion, answers: readonly string[]): Plan & { quiz: string[] } {
  const { scene, audiences, visitor, eligible, size } = occasion;
  const { names, of } = scene.genres;
  const ceiling = ceilingFor(occasion);
  const picks = new Map<number, Source>();
  const isFree = (item: number) =>
    eligible[item] > 0 && scene.shelf.maturities[item] <= ceiling && !picks.has(item);
  const keys = new Set(answers.map(classKey));
  const chosen = [...names.keys()].filter((genre) => keys.has(classKey(names[genre])));
  const offered = firstOf(audiences.leading, QUIZ, (genre) => audiences.byGenre[genre].some(isFree));
  const fill = (until: number, source: Source, lists: readonly number[][], allows = isFree) => {
    for (let turn = 0, misses = 0; picks.size < until && misses < lists.length; turn++) {
      const list = lists[turn % lists.length];
      const item =
        list.find((own) => allows(own) && (visitor.passed.get(own) ?? 0) < TIRED) ?? list.find(allows);
      if (item !== undefined) picks.set(item, source);
      misses = item === undefined ? misses + 1 : 0;
    }
  };
  const listsOf = (genres: number[]) => genres.map((genre) => audiences.byGenre[genre]);
  if (chosen.length > 0) {
    fill(size - crossGenreFloor(size), 'popular', listsOf(chosen));
    fill(
      size,
      'diverse',
      listsOf(offered),
      (item) => isFree(item) && !of[item].some((genre) => chosen.includes(genre)),
    );
  }
  fill(size, 'popular', listsOf(chosen.length > 0 ? chosen : offered));
  fill(size, 'popular', [audiences.byCohort[0]]);
  return {
    odds: certain([...picks.keys()]),
    sources: [...picks.values()],
    quiz: chosen.length > 0 ? [] : offered.map((genre) => names[genre]),
  };
}
