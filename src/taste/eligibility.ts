import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

export interface Limits {
  /** Leave out seen items even where people buy them again. */
  excludeSeen?: boolean;
  exclude?: readonly number[];
  maxMaturity?: number;
  /** Leave out the items with no event and no date. In a look back, they may not have existed yet. */
  knownOnly?: boolean;
}

/** The one filter that every source passes through, before any draw: 1 for each item that may be offered. */
export function eligibleFor({ history, seen }: Visitor, scene: Scene, limits: Limits): Uint8Array {
  const { excludeSeen, exclude = [], maxMaturity, knownOnly } = limits;
  const { shelf, trends } = scene;
  const eligible = shelf.shown.slice();
  const at = history.at;
  for (let item = 0; item < eligible.length; item++) {
    const born = trends.born[item];
    if (born > at && (knownOnly || born < Number.POSITIVE_INFINITY)) eligible[item] = 0;
    if (shelf.expiries[item] <= at) eligible[item] = 0;
    if (maxMaturity !== undefined && shelf.maturities[item] > maxMaturity) eligible[item] = 0;
  }
  for (const [item, { last }] of seen) {
    // What was taken up today does not come straight back.
    const mayReturn = !excludeSeen && last?.liked && at - last.time > 86_400_000 && scene.isBoughtAgain(item);
    if (!mayReturn) eligible[item] = 0;
  }
  for (const item of [...history.excluded, ...exclude]) eligible[item] = 0;
  return eligible;
}
