import { columnValue, stratumName } from '../labelling/strata.js';
import { fisherAtLeast } from '../stats/fisher.js';
import { hashString } from '../stats/hash.js';
import { nearDuplicateGroups } from '../text/near-duplicates.js';
import { accuracyOf, type Case, isMistake } from './case.js';
import type { Diagnosis } from './diagnosis.js';
import { clustersOf, namingWords, phraseIndex } from './word-groups.js';

type WeakSlice = Diagnosis['weakSlices'][number];
interface Slice extends Pick<WeakSlice, 'name' | 'kind'> {
  members: number[];
}

const FEWEST = 8;
/** Each half puts this many slices forward, for the other to confirm. */
const FINALISTS = 5;
const FALSE_ALARMS = 0.05;
const LEAST_GAP = 0.05;
const [CLUSTER_SIZE, MOST_CLUSTERS] = [80, 20];
// These hold, or follow from, the answer, so a slice by them is no finding.
const ANSWER_COLUMN = /label|predict|confidence|score|vote|^(draw|why|cause)$/i;

function slicesOf(cases: readonly Case[]): Slice[] {
  const texts = cases.map(({ row }) => row.text);
  const named = new Map<string, number[]>();
  for (const [at, { row, strata, tags }] of cases.entries()) {
    const columns = Object.keys(row.metadata).filter((column) => !ANSWER_COLUMN.test(column));
    const values = [
      ...columns.map((column) => [column, columnValue(row, column)]),
      ['item', row.item],
      ...tags.map((tag) => ['tag', tag]),
    ];
    for (const name of new Set([
      ...strata,
      ...values.flatMap(([column, value]) => (column && value ? stratumName(column, value) : [])),
    ]))
      if (!named.get(name)?.push(at)) named.set(name, [at]);
  }
  const phrases = phraseIndex(texts);
  const clusters = clustersOf(texts, Math.min(MOST_CLUSTERS, Math.floor(cases.length / CLUSTER_SIZE))).map(
    (members): Slice => {
      const words = namingWords(
        members.map((at) => texts[at]),
        phrases,
        texts.length,
      );
      return { kind: 'cluster', name: words.map(({ word }) => word).join(', '), members };
    },
  );
  const large = (kind: Slice['kind'], index: Map<string, number[]>) =>
    [...index].flatMap(([name, members]) => (members.length >= 2 * FEWEST ? { kind, name, members } : []));
  return [...large('metadata', named), ...large('phrase', phrases), ...clusters];
}

function totalsOf(cases: readonly Case[]) {
  const totals = { weight: 0, squares: 0, wrong: 0 };
  for (const one of cases) {
    totals.weight += one.weight;
    totals.squares += one.weight ** 2;
    if (isMistake(one)) totals.wrong += one.weight;
  }
  return totals;
}

/** Fisher's test of a slice's error against the rest of `all`, on as many rows as their weights are worth. */
function chanceOf(own: readonly Case[], all: ReturnType<typeof totalsOf>): number {
  const inside = totalsOf(own);
  const outside = {
    weight: all.weight - inside.weight,
    squares: all.squares - inside.squares,
    wrong: all.wrong - inside.wrong,
  };
  const [[error, rows], [otherError, otherRows]] = [inside, outside].map(({ weight, squares, wrong }) => [
    wrong / weight,
    Math.round(weight ** 2 / squares),
  ]);
  if (!(own.length >= FEWEST && otherRows >= FEWEST && error - otherError >= LEAST_GAP)) return 1;
  return fisherAtLeast(Math.round(error * rows), rows, Math.round(otherError * otherRows), otherRows);
}

/**
 * Slices where the model errs more, found on one half of the cases and confirmed on the other, both ways round.
 * `given` must be in random order. Of near-duplicates one is kept, since they are not separate evidence.
 */
export function findWeakSlices(given: readonly Case[]): WeakSlice[] {
  const groups = nearDuplicateGroups(given.map(({ row }) => row.text));
  const cases = given.filter((_, at) => groups[at] === at);
  if (cases.length < 4 * FEWEST) return [];
  const sides = cases.map(({ row }) => hashString(row.text) % 2);
  const halves = [0, 1].map((side) => cases.filter((_, at) => sides[at] === side));
  const totals = halves.map(totalsOf);
  const within = ({ members }: Slice, side: number) =>
    members.flatMap((at) => (sides[at] === side ? cases[at] : []));
  const slices = slicesOf(cases);

  const confirmed = [0, 1].flatMap((side) => {
    const ranked = slices.map((slice) => ({ slice, chance: chanceOf(within(slice, side), totals[side]) }));
    const promising = ranked
      .filter(({ chance }) => chance < FALSE_ALARMS)
      .sort((a, b) => a.chance - b.chance);
    return distinct(promising, FINALISTS)
      .map(({ slice }) => ({
        slice,
        side: 1 - side,
        chance: chanceOf(within(slice, 1 - side), totals[1 - side]),
      }))
      .filter(({ chance }) => chance <= FALSE_ALARMS / (2 * FINALISTS));
  });
  return distinct(
    confirmed.sort((a, b) => a.chance - b.chance),
    2 * FINALISTS,
  ).map(({ slice, side }) => {
    const own = new Set(within(slice, side));
    const [accuracy, elsewhere] = [[...own], halves[side].filter((one) => !own.has(one))].map((some) =>
      accuracyOf(some, 'audit'),
    );
    return { name: slice.name, kind: slice.kind, rows: own.size, accuracy, elsewhere };
  });
}

/** The first `most`, passing over any slice that lies mostly inside an earlier one. */
function distinct<Entry extends { slice: Slice }>(entries: readonly Entry[], most: number): Entry[] {
  const kept: { entry: Entry; members: Set<number> }[] = [];
  for (const entry of entries) {
    const { members } = entry.slice;
    if (!kept.some((other) => members.filter((at) => other.members.has(at)).length > 0.7 * members.length))
      kept.push({ entry, members: new Set(members) });
    if (kept.length === most) break;
  }
  return kept.map(({ entry }) => entry);
}
