import { GroupEvidence } from '../stats/group-evidence.js';
import { permute } from '../stats/permutation-test.js';
import type { Random } from '../stats/random.js';
import { columnCounts, fromColumns } from '../stats/sparse.js';
import { credibleMove, type Evidence, ROUNDS } from './change-test.js';
import type { Mix } from './drift-result.js';
import { noDriftLevel, signal } from './signal.js';

/**
 * Compares the shares of some categories, given each row's on both sides. Categories are listed in
 * `order`, then by size.
 */
export function compareMix(
  reference: readonly string[],
  current: readonly string[],
  random: Random,
  order: readonly string[] = [],
): { mix: Mix; evidence: Evidence } {
  const all = [...reference, ...current];
  const members = new Map<string, number[]>(order.map((name) => [name, []]));
  all.forEach((name, row) => {
    if (!members.get(name)?.push(row)) members.set(name, [row]);
  });
  const categories = [...members];
  categories.push(...categories.splice(order.length).sort((a, b) => b[1].length - a[1].length));

  const groups = fromColumns(
    all.length,
    categories.map(([, rows]) => rows),
  );
  const evidence = new GroupEvidence(columnCounts(groups), all.length, current.length);
  const isCurrent = Uint8Array.from(all, (_, row) => Number(row >= reference.length));
  const { strongest, moved } = permute(groups, isCurrent, ROUNDS, random, {
    strongest: (counts) => evidence.strongest(counts),
    moved: (counts) =>
      counts.reduce((total, rows, group) => total + Math.abs(evidence.excess(group, rows)), 0) / 2,
  });
  const counts = columnCounts(groups, isCurrent);
  const shares = categories.map(([name, rows], group) => ({
    name,
    reference: (rows.length - counts[group]) / reference.length,
    current: counts[group] / current.length,
  }));
  return {
    mix: { ...signal(moved[0], noDriftLevel(moved)), shares },
    evidence: { draws: [strongest], effect: credibleMove(evidence, counts) },
  };
}

/** Names the bands that `edges` cut the numbers into, and says which one a value falls in. */
export function bands(edges: readonly number[], format: (edge: number) => string) {
  const names = [
    `under ${format(edges[0])}`,
    ...edges.map((edge, at) =>
      at + 1 < edges.length ? `${format(edge)}–${format(edges[at + 1])}` : `${format(edge)} up`,
    ),
  ];
  return { names, of: (value: number) => names[edges.findLastIndex((edge) => value >= edge) + 1] };
}
