import type { Interval } from '../base/estimate.js';
import { Z95 } from './proportion.js';

/** A ratio of two totals over clusters, such as users, whose rows are not independent. */
export class Ratio {
  readonly #clusters = new Map<unknown, [top: number, bottom: number]>();
  top = 0;
  bottom = 0;

  add(cluster: unknown, top: number, bottom = 1): void {
    const own = this.#clusters.get(cluster) ?? [0, 0];
    this.#clusters.set(cluster, [own[0] + top, own[1] + bottom]);
    this.top += top;
    this.bottom += bottom;
  }

  get clusters(): number {
    return this.#clusters.size;
  }

  get value(): number {
    return this.bottom === 0 ? 0 : this.top / this.bottom;
  }

  /** By linearisation (Cochran 1977, chapter 9). */
  get error(): number {
    return this.#errorOf(this.#clusters.keys(), (cluster) => this.#influence(cluster));
  }

  /** For a figure of either sign. */
  normal(z = Z95): Interval {
    const { value, error } = this;
    return { value, low: value - z * error, high: value + z * error };
  }

  /**
   * For a weighted count of rare events, which is skewed: the gamma distribution with its mean and variance
   * (Fay and Feuer 1997). Heavy rows that happen to have no event hide their variance, so the upper end has at
   * least that of rows with the `typical` weight.
   */
  skewed(typical = 1): Interval {
    const { value, error } = this;
    const one = 1 / (this.bottom || 1);
    const upper = Math.max(0, value) + one / 2;
    const least = upper * Math.max(0, 1 - upper) * typical * one;
    return {
      value,
      low: gammaQuantile(value, error ** 2, -Z95),
      high:
        typical > 0
          ? gammaQuantile(upper, Math.max(error ** 2, least), Z95)
          : gammaQuantile(value, error ** 2, Z95),
    };
  }

  /** This ratio less `times` another, which may have clusters in common with it. */
  minus(other: Ratio, times = 1): { value: number; error: number } {
    const clusters = new Set([...this.#clusters.keys(), ...other.#clusters.keys()]);
    const error = this.#errorOf(clusters, (own) => this.#influence(own) - times * other.#influence(own));
    return { value: this.value - times * other.value, error };
  }

  #influence(cluster: unknown): number {
    const [top, bottom] = this.#clusters.get(cluster) ?? [0, 0];
    return (top - this.value * bottom) / (this.bottom || 1);
  }

  #errorOf(clusters: Iterable<unknown>, influence: (cluster: unknown) => number): number {
    let [squares, count] = [0, 0];
    for (const cluster of clusters) {
      squares += influence(cluster) ** 2;
      count++;
    }
    return Math.sqrt((squares * count) / Math.max(1, count - 1));
  }
}

/** Wilson and Hilferty (1931). */
function gammaQuantile(mean: number, variance: number, z: number): number {
  if (mean <= 0) return 0;
  const ninth = variance / (9 * mean ** 2);
  return mean * Math.max(0, 1 - ninth + z * Math.sqrt(ninth)) ** 3;
}
