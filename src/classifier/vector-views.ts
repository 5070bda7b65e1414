import { type Matrix, type Multiply, normaliseRows, rowOf, sharedZeros } from '../stats/matrix.js';

import { clamp } from '../stats/vector.js';

/** What a model keeps of its training vectors in order to describe new ones. */
export interface VectorSpace {
  means: Float32Array;
  spreads: Float32Array;
  /** The width of one pooled layer. */
  width: number;
  /** The standardised vectors of some training texts, in steps of 1/32. */
  landmarks: Int8Array;
}

/** Three descriptions of the same texts, whose classifiers make different mistakes. */
export interface Views {
  allLayers: Matrix;
  lastLayer: Matrix;
  /** A Gaussian kernel on the cosine with each landmark. */
  nearness: Matrix;
}

// The work and memory grow with the square of their number, which only many rows repay.
const landmarksFor = (rows: number) => Math.min(rows, clamp(rows >> 2, 1024, 2048));
const STEPS_PER_SPREAD = 32;
const CONSTANT = 0.1;

/** The rows must be in random order, as the first become the landmarks. */
export function fitVectorSpace(vectors: Matrix, width: number): VectorSpace {
  const { rows, columns, values } = vectors;
  const [sums, squares] = [new Float64Array(columns), new Float64Array(columns)];
  for (let at = 0; at < values.length; at++) sums[at % columns] += values[at];
  const means = Float32Array.from(sums, (total) => total / rows);
  for (let at = 0; at < values.length; at++) squares[at % columns] += (values[at] - means[at % columns]) ** 2;
  const spreads = Float32Array.from(squares, (total) => Math.sqrt(total / rows) + 1e-6);
  const landmarks = new Int8Array(landmarksFor(rows) * columns).map((_, at) => {
    const steps = ((values[at] - means[at % columns]) / spreads[at % columns]) * STEPS_PER_SPREAD;
    return Math.round(clamp(steps, -127, 127));
  });
  return { means, spreads, width, landmarks };
}

export class VectorViews {
  readonly #landmarks: Matrix;

  constructor(
    readonly space: VectorSpace,
    readonly multiply: Multiply,
  ) {
    const columns = space.means.length;
    this.#landmarks = sharedZeros(space.landmarks.length / columns, columns);
    this.#landmarks.values.set(space.landmarks);
    normaliseRows(this.#landmarks);
  }

  async of(vectors: Matrix): Promise<Views> {
    const { columns } = vectors;
    const directions = normaliseRows(this.#standardised(vectors, 0, false));
    return {
      nearness: await this.#nearness(directions),
      allLayers: this.#standardised(vectors, 0),
      lastLayer: this.#standardised(vectors, columns - this.space.width),
    };
  }

  /** The landmarks' nearness to each other. */
  kernel(): Promise<Matrix> {
    return this.#nearness(this.#landmarks);
  }

  async #nearness(directions: Matrix): Promise<Matrix> {
    const cosines = await this.multiply(directions, this.#landmarks, 'b');
    const { values } = cosines;
    for (let at = 0; at < values.length; at++) values[at] = Math.exp(values[at] - 1);
    return cosines;
  }

  #standardised(vectors: Matrix, first: number, withConstant = true): Matrix {
    const { means, spreads } = this.space;
    const width = vectors.columns - first;
    const view = sharedZeros(vectors.rows, width + Number(withConstant));
    const scale = 1 / Math.sqrt(width);
    for (let row = 0; row < vectors.rows; row++) {
      const [from, to] = [rowOf(vectors, row), rowOf(view, row)];
      for (let k = first; k < vectors.columns; k++)
        to[k - first] = ((from[k] - means[k]) / spreads[k]) * scale;
      if (withConstant) to[width] = CONSTANT;
    }
    return view;
  }
}
