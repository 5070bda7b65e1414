/** A figure about a group is used or shown only if it has this many users. */
export const FEWEST_USERS = 50;

const RARE = 10;

/** Adds Laplace noise to a rare count. It comes from a 53-bit `hash`, so asking again can't average it away. */
export function noised(count: number, hash: number, scale = 1): number {
  if (count >= RARE) return count;
  const centred = (hash + 0.5) / 2 ** 53 - 0.5;
  return Math.max(0, count - scale * Math.sign(centred) * Math.log(1 - 2 * Math.abs(centred)));
}
