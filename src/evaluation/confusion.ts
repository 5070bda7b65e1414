import type { Interval } from '../base/estimate.js';
import { wilson } from '../stats/proportion.js';
import { clamp, mean } from '../stats/vector.js';

export interface ClassCounts {
  /** Rows labelled with the class. */
  labelled: number;
  predicted: number;
  right: number;
}

/** How often each true class was given each predicted one. Counts may be fractions, as when they are expected. */
export class Confusion {
  rows = 0;
  readonly #cells: Map<number, number>[] = [];
  readonly #classes: ClassCounts[] = [];

  /** Classes from `averaged` on are left out of macro-F1, though their rows still count as mistakes. */
  constructor(readonly averaged = Number.POSITIVE_INFINITY) {}

  static of(truth: ArrayLike<number>, predicted: ArrayLike<number>, averaged?: number): Confusion {
    const confusion = new Confusion(averaged);
    for (let row = 0; row < truth.length; row++) confusion.add(truth[row], predicted[row]);
    return confusion;
  }

  add(truth: number, predicted: number, amount = 1): void {
    while (this.#classes.length <= Math.max(truth, predicted)) {
      this.#classes.push({ labelled: 0, predicted: 0, right: 0 });
      this.#cells.push(new Map());
    }
    this.rows += amount;
    this.#cells[truth].set(predicted, this.count(truth, predicted) + amount);
    this.#classes[truth].labelled += amount;
    this.#classes[predicted].predicted += amount;
    if (truth === predicted) this.#classes[truth].right += amount;
  }

  count(truth: number, predicted: number): number {
    return this.#cells[truth]?.get(predicted) ?? 0;
  }

  countsOf(index: number): ClassCounts {
    return this.#classes[index] ?? { labelled: 0, predicted: 0, right: 0 };
  }

  /** The classes that some row is labelled with. */
  present(): number[] {
    return this.#classes.flatMap(({ labelled }, index) => (labelled > 0 ? [index] : []));
  }

  accuracy(): Interval {
    const right = this.#classes.reduce((total, counts) => total + counts.right, 0);
    return wilson(right / this.rows, this.rows);
  }

  /**
   * The mean F1 of the classes that are present, with an interval by the delta method. Each class gets
   * half a right row and half a wrong one there, or one without errors would seem certain. Small classes
   * bias the figure downwards, so the interval reaches further up by that bias.
   */
  macroF1(): Interval {
    const present = this.present().filter((index) => index < this.averaged);
    const value = mean(present.map((index) => f1(this.#classes[index])));
    const costs = new Float64Array(this.#classes.length);
    let squares = 0;
    let bias = 0;
    for (const index of present) {
      const { labelled, predicted, right } = this.#classes[index];
      const mentions = labelled + predicted + 1.5;
      const smoothed = (2 * right + 1) / mentions;
      const jaccard = smoothed / (2 - smoothed);
      costs[index] = smoothed / mentions;
      squares += (right + 0.5) * ((2 - 2 * smoothed) / mentions) ** 2 + 0.5 * costs[index] ** 2;
      bias += (2 * jaccard * (1 - jaccard)) / (1 + jaccard) ** 3 / (labelled + predicted - right);
    }
    for (const truth of this.present()) {
      for (const [predicted, rows] of this.#cells[truth]) {
        if (predicted !== truth) squares += rows * (costs[truth] + costs[predicted]) ** 2;
      }
    }
    // Wilson's interval for the number of rows that has this variance leans inwards near 0 and 1, as it should.
    const centre = (value * this.rows + 1) / (this.rows + 2);
    const { low, high } = wilson(
      value,
      Math.min(this.rows, (centre * (1 - centre) * present.length ** 2) / squares),
    );
    return { value, low, high: clamp(high + bias / present.length) };
  }
}

export function f1({ labelled, predicted, right }: ClassCounts): number {
  return (2 * right) / (labelled + predicted);
}

/** F1 rises with the share of a class's rows, labelled or predicted, that are both; that share is binomial. */
export function f1Interval(counts: ClassCounts): Interval {
  const involved = counts.labelled + counts.predicted - counts.right;
  const { low, high } = wilson(counts.right / involved, involved);
  return { value: f1(counts), low: (2 * low) / (1 + low), high: (2 * high) / (1 + high) };
}
