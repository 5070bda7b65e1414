import { type Random, uniform } from './random.js';
import { sum } from './vector.js';

/** Marsaglia and Tsang (2000). */
function gamma(shape: number, random: Random): number {
  if (shape < 1) return gamma(shape + 1, random) * uniform(random) ** (1 / shape);
  const mode = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(uniform(random))) * Math.cos(2 * Math.PI * uniform(random));
    const cube = (1 + normal / Math.sqrt(9 * mode)) ** 3;
    if (cube > 0 && Math.log(uniform(random)) < normal ** 2 / 2 + mode * (1 - cube + Math.log(cube)))
      return mode * cube;
  }
}

/** Shares that add up to 1, as they may be given such counts. A count of 0 gives a share of 0. */
export function dirichlet(counts: readonly number[], random: Random): number[] {
  const draws = counts.map((count) => (count > 0 ? gamma(count, random) : 0));
  const total = sum(draws) || 1;
  return draws.map((draw) => draw / total);
}
