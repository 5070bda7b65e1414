import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { comicReviews, LAST_MONTH, STEADY_YEAR } from '../../src/demo/comic-reviews.js';
import { zeros } from '../../src/stats/matrix.js';
import { seededRandom } from '../../src/stats/random.js';

const plain = ({ id, text, label }) => ({ id, text, label });
export const steady = (count, seed = 1) => comicReviews({ ...STEADY_YEAR, count, seed }).map(plain);
export const drifted = (count, seed = 1) => comicReviews({ ...LAST_MONTH, count, seed }).map(plain);
export const unlabelled = (rows) => rows.map(({ label, ...row }) => row);

/** Draws from 0 to 1. */
export function uniform(seed) {
  const random = seededRandom(seed);
  return () => (random(2 ** 30) + 0.5) / 2 ** 30;
}

/** Logs a calibrated model that is right with the given chance. */
export function withLog(rows, accuracy, seed = 1) {
  const draw = uniform(seed);
  return rows.map((row) => {
    const confidence = accuracy + (draw() - 0.5) * 2 * Math.min(1 - accuracy, 0.2);
    const wrong = row.label === 'positive' ? 'negative' : 'positive';
    return { ...row, prediction: draw() < confidence ? row.label : wrong, confidence };
  });
}

/** Paths in a folder that lasts for one test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'stilltrue-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name = '') => join(folder, name);
}

export const matrixOf = (rows) => ({
  rows: rows.length,
  columns: rows[0].length,
  values: Float32Array.from(rows.flat()),
});

export async function plainMultiply(a, b, transpose) {
  const at = (matrix, turned) => (i, j) =>
    matrix.values[turned ? j * matrix.columns + i : i * matrix.columns + j];
  const [left, right] = [at(a, transpose === 'a'), at(b, transpose === 'b')];
  const product = zeros(transpose === 'a' ? a.columns : a.rows, transpose === 'b' ? b.rows : b.columns);
  product.values = product.values.map((_, cell) => {
    let sum = 0;
    for (let k = 0; k < (transpose === 'a' ? a.rows : a.columns); k++)
      sum += left(Math.floor(cell / product.columns), k) * right(k, cell % product.columns);
    return sum;
  });
  return product;
}
