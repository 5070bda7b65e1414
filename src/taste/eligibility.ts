import { DAY } from '../base/calendar.js';
import type { Scene } from './scene.js';
import type { Visitor } from './visitor.js';

export interface Limits {
  /** Leave out seen items even where people buy them again. */
  excludeSeen?: boolean;
  exclude?: readonly number[];
  maxMaturity?: number;
  /** Leave out the items with no event and no date. In a look back, they may not have existed yet. */
  knownOnly?: boolean;
  /** When items must be on offer, if that is later than the visitor's moment. */
  now?: number;
}

/** The one filter that every source passes through, before any draw: 1 for each item that may be offered. */
export function eligibleFor({ history, seen }: Visitor, scene: Scene, limits: Limits): Uint8Array {
  const { excludeSeen, exclude = [], maxMaturity, knownOnly } = limits;
  const { shown, maturities, expiries } = scene.shelf;
  const { born } = scene.trends;
  const at = Math.max(history.at, limits.now ?? history.at);
  const eligible = shown.slice();
  if (knownOnly) for (let item = 0; item < eligible.length; item++) if (born[item] > at) eligible[item] = 0;
  if (maxMaturity !== undefined)
    for (let item = 0; item < eligible.length; item++) if (maturities[item] > maxMaturity) eligible[item] = 0;
  for (const item of scene.unreleased) if (born[item] > at) eligible[item] = 0;
  for (const [item, expires] of expiries) if (expires <= at) eligible[item] = 0;
  for (const [item, { last }] of seen) {
    // What was taken up today does not come straight back.
    const mayReturn = !excludeSeen && last?.liked && at - last.time > DAY && scene.isBoughtAgain(item);
    if (!mayReturn) eligible[item] = 0;
  }
  for (const item of [...history.excluded, ...exclude]) eligible[item] = 0;
  return eligible;
}
