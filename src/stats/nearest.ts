import { addRow, dotRow, type Sparse } from './sparse.js';

/** The cosine of one row with each of `others`, for rows of length 1. */
export function cosinesWith(space: Sparse, row: number, others: Int32Array): Float32Array {
  const vector = new Float32Array(space.columns);
  addRow(space, row, 1, vector);
  const cosines = new Float32Array(others.length);
  for (let i = 0; i < others.length; i++) cosines[i] = dotRow(space, others[i], vector);
  return cosines;
}

const BUCKETS = 512;

/** The places of the `count` largest cosines, largest first; of equals, the earlier. */
export function largest(cosines: Float32Array, count: number): Int32Array {
  // A histogram finds the cut, so that only what is above it is sorted.
  const bucketOf = (cosine: number) => ((cosine + 1.01) * (BUCKETS / 2.04)) | 0;
  const histogram = new Int32Array(BUCKETS);
  for (let i = 0; i < cosines.length; i++) histogram[bucketOf(cosines[i])]++;
  let cut = BUCKETS;
  let above = 0;
  while (cut > 0 && above < count) above += histogram[--cut];
  const places = new Int32Array(above);
  for (let i = 0, kept = 0; kept < above; i++) if (bucketOf(cosines[i]) >= cut) places[kept++] = i;
  return places.sort((a, b) => cosines[b] - cosines[a] || a - b).subarray(0, count);
}
