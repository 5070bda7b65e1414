export interface Grouped {
  /** The places of kind `k` are `order` from `starts[k]` up to `starts[k + 1]`. */
  starts: Int32Array;
  order: Int32Array;
}

/** Groups places by their kind in linear time. Within a kind they keep the order of `places`. */
export function countingOrder(keys: ArrayLike<number>, kinds: number, places?: Int32Array): Grouped {
  const starts = new Int32Array(kinds + 1);
  for (let at = 0; at < keys.length; at++) starts[keys[at] + 1]++;
  for (let kind = 0; kind < kinds; kind++) starts[kind + 1] += starts[kind];
  const next = starts.slice();
  const order = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const place = places ? places[at] : at;
    order[next[keys[place]]++] = place;
  }
  return { starts, order };
}

/** The places of whole numbers, from the smallest to the largest; of equals, the earlier. */
export function risingOrder(values: Uint32Array): Int32Array {
  const byLowHalf = countingOrder(new Uint16Array(values), 2 ** 16).order;
  return countingOrder(
    values.map((value) => value >>> 16),
    2 ** 16,
    byLowHalf,
  ).order;
}
