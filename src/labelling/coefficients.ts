import type { Interval } from '../base/estimate.js';
import { wilson } from '../stats/proportion.js';
import { mean, sum, variance } from '../stats/vector.js';

/** Two labellers' classes for one text, and how much the pair counts. */
export type Pair = readonly [first: number, second: number, weight: number];

/** Counts of pairs, by first and second class. The classes are in their order, if they have one. */
type Table = number[][];

/** How much labellers disagree, and how much they would by chance, each from 0 to 1. */
export type Coefficient = (table: Table) => [observed: number, expected: number];

const GROUPS = 60;

function meanOf(
  table: Table,
  distance: (a: number, b: number) => number,
  cell: (a: number, b: number) => number,
): number {
  let total = 0;
  for (let a = 0; a < table.length; a++)
    for (let b = 0; b < table.length; b++) total += distance(a, b) * cell(a, b);
  return total;
}

const differ = (a: number, b: number) => Number(a !== b);
const marginsOf = (table: Table) => [table.map(sum), table.map((_, b) => sum(table.map((row) => row[b])))];

/** Cohen's kappa (1960), with quadratic weights (1968) for ordered classes. */
export const kappa =
  (isOrdered: boolean): Coefficient =>
  (table) => {
    const [firsts, seconds] = marginsOf(table);
    const total = sum(firsts);
    const distance = isOrdered ? (a: number, b: number) => ((a - b) / (table.length - 1)) ** 2 : differ;
    return [
      meanOf(table, distance, (a, b) => table[a][b] / total),
      meanOf(table, distance, (a, b) => (firsts[a] * seconds[b]) / total ** 2),
    ];
  };

/** Krippendorff's alpha, nominal or ordinal. Each pair of a text with m labels must weigh 1 / (m - 1). */
export const alpha =
  (isOrdered: boolean): Coefficient =>
  (table) => {
    const [firsts, seconds] = marginsOf(table);
    const uses = firsts.map((count, at) => count + seconds[at]);
    const total = sum(uses);
    const ranks = uses.map((count, at) => (sum(uses.slice(0, at)) + count / 2) / total);
    const distance = isOrdered ? (a: number, b: number) => (ranks[a] - ranks[b]) ** 2 : differ;
    return [
      meanOf(table, distance, (a, b) => (2 * table[a][b]) / total),
      meanOf(table, distance, (a, b) => (uses[a] * uses[b]) / total / (total - 1)),
    ];
  };

/**
 * A coefficient over texts, each a list of pairs; or null where everybody chose one class. The variance is the
 * jackknife's, over groups of texts, and the interval is Wilson's for a disagreement with that variance.
 */
export function measure(
  coefficient: Coefficient,
  texts: readonly (readonly Pair[])[],
  classes: number,
): Interval | null {
  const table = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  const groups = Math.min(GROUPS, texts.length);
  const add = (group: number, sign: number) => {
    for (let text = group; text < texts.length; text += groups)
      for (const [a, b, weight] of texts[text]) table[a][b] += sign * weight;
  };
  for (let group = 0; group < groups; group++) add(group, 1);
  const [observed, expected] = coefficient(table);
  if (!(expected > 1e-12)) return null;
  const without = Array.from({ length: groups }, (_, group) => {
    add(group, -1);
    const [own, byChance] = coefficient(table);
    add(group, 1);
    return byChance > 1e-12 ? own / byChance : observed / expected;
  });
  const spread = ((groups - 1) ** 2 / groups) * variance(without) * expected ** 2;
  const rows = spread > 1e-15 && mean(without) > 1e-9 ? (observed * (1 - observed)) / spread : texts.length;
  const { low, high } = wilson(observed, rows || texts.length);
  return { value: 1 - observed / expected, low: Math.max(-1, 1 - high / expected), high: 1 - low / expected };
}

/**
 * How often a perfect model would match one labeller, if two match each other this often. Each is taken to be right
 * equally often, to err independently, and to err towards any other class alike.
 */
export function ceilingOf(matching: number, classes: number): number {
  return (1 + Math.sqrt(Math.max(0, (classes - 1) * (classes * matching - 1)))) / classes;
}
