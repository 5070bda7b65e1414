/** How unevenly groups of rows fall on two sides, the `chosen` rows and the rest. */
export class GroupEvidence {
  readonly #xLogX: Float64Array;
  readonly #even: Float64Array;

  /** `sizes` has each group's number of rows, on both sides together. */
  constructor(
    readonly sizes: Int32Array,
    readonly rows: number,
    readonly chosen: number,
  ) {
    const xLogX = Float64Array.from({ length: rows + 1 }, (_, x) => (x > 0 ? x * Math.log(x) : 0));
    const sides = xLogX[chosen] + xLogX[rows - chosen] - xLogX[rows];
    this.#xLogX = xLogX;
    this.#even = Float64Array.from(sizes, (size) => sides + xLogX[size] + xLogX[rows - size]);
  }

  /**
   * The log-likelihood ratio (half of G) for a group with `count` chosen rows: positive if that is more
   * than its due and negative if less. Unlike chi-square, it does not overrate tiny groups.
   */
  of(group: number, count: number): number {
    const xLogX = this.#xLogX;
    const others = this.sizes[group] - count;
    const uneven =
      xLogX[count] + xLogX[others] + xLogX[this.chosen - count] + xLogX[this.rows - this.chosen - others];
    const ratio = Math.max(0, uneven - this.#even[group]);
    return count * this.rows > this.sizes[group] * this.chosen ? ratio : -ratio;
  }

  /** The group's share of the chosen rows less its share of the rest. */
  excess(group: number, count: number): number {
    return count / this.chosen - (this.sizes[group] - count) / (this.rows - this.chosen);
  }

  /** The evidence of the most uneven group. */
  strongest(counts: Int32Array): number {
    let strongest = 0;
    for (let group = 0; group < counts.length; group++) {
      strongest = Math.max(strongest, Math.abs(this.of(group, counts[group])));
    }
    return strongest;
  }
}
