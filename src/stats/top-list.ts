/** Keeps the highest-scoring few of many, in a heap. Of equals, the first to be offered stays. */
export class TopList {
  readonly #places: Int32Array;
  readonly #scores: Float64Array;

  constructor(size: number) {
    this.#places = new Int32Array(size).fill(-1);
    this.#scores = new Float64Array(size).fill(Number.NEGATIVE_INFINITY);
  }

  /** What a score must be above to be kept. */
  get least(): number {
    return this.#scores[0];
  }

  offer(place: number, score: number): void {
    if (score > this.least) this.#replaceLowest(place, score);
  }

  /** Highest first. */
  places(): number[] {
    const [places, scores] = [this.#places, this.#scores];
    return [...places.keys()]
      .filter((at) => places[at] >= 0)
      .sort((a, b) => scores[b] - scores[a] || places[a] - places[b])
      .map((at) => places[at]);
  }

  #replaceLowest(place: number, score: number): void {
    const places = this.#places;
    const scores = this.#scores;
    let at = 0;
    for (let child = 1; child < scores.length; child = 2 * at + 1) {
      if (child + 1 < scores.length && scores[child + 1] < scores[child]) child++;
      if (scores[child] >= score) break;
      scores[at] = scores[child];
      places[at] = places[child];
      at = child;
    }
    scores[at] = score;
    places[at] = place;
  }
}

/** The places of the `count` highest scores that `allows` lets through, highest first. */
export function topOf(
  scores: ArrayLike<number>,
  count: number,
  allows?: (place: number) => boolean,
): number[] {
  const top = new TopList(count);
  for (let place = 0; place < scores.length; place++)
    if (!allows || allows(place)) top.offer(place, scores[place]);
  return top.places();
}
