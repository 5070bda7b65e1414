import type { Draws } from '../stats/permutation-test.js';
import { quantile } from '../stats/vector.js';
import type { Signal } from './drift-result.js';

/** Standard errors that chance passes one time in twenty, on one side. */
export const ONE_IN_TWENTY = 1.645;
/** Shuffles for a no-drift level that is shown but decides nothing. */
export const LEVEL_ROUNDS = 99;

/** The level that one shuffle in twenty passes. */
export function noDriftLevel(draws: Draws): number {
  return quantile(draws.subarray(1), 0.95);
}

/** A signal that rises with drift. */
export function signal(value: number, noDrift: number): Signal {
  return { value, noDrift, beyond: value > noDrift };
}
