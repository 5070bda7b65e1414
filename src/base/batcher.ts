interface Waiting<Item, Result> {
  items: readonly Item[];
  resolve(results: Result[]): void;
  reject(error: unknown): void;
}

// Every batch has a fixed cost, so while calls overlap it pays to let more of them gather.
const GATHER_MS = 2;

/** Joins the calls that come while earlier ones are being worked on. A lone caller never waits for company. */
export class Batcher<Item, Result> {
  readonly #queue: Waiting<Item, Result>[] = [];
  #running = 0;
  #isDue = false;
  #crowdedAt = Number.NEGATIVE_INFINITY;

  constructor(
    /** Gives one result an item, in order. */
    readonly work: (items: Item[]) => Promise<Result[]>,
    readonly limits: { atOnce: number; items: number; gathers?: boolean },
  ) {}

  add(items: readonly Item[]): Promise<Result[]> {
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ items, resolve, reject }) + this.#running > 1)
        this.#crowdedAt = performance.now();
      this.#startSoon();
    });
  }

  /** After this turn of the event loop, so that all the requests that it has read go together. */
  #startSoon(): void {
    if (this.#isDue || this.#running === this.limits.atOnce || this.#queue.length === 0) return;
    this.#isDue = true;
    const start = () => {
      this.#isDue = false;
      this.#run();
      this.#startSoon();
    };
    if (this.limits.gathers && performance.now() - this.#crowdedAt < 5 * GATHER_MS)
      setTimeout(start, GATHER_MS);
    else setImmediate(start);
  }

  async #run(): Promise<void> {
    let [taken, size] = [1, this.#queue[0].items.length];
    while (taken < this.#queue.length && size + this.#queue[taken].items.length <= this.limits.items)
      size += this.#queue[taken++].items.length;
    const calls = this.#queue.splice(0, taken);
    this.#running++;
    try {
      const results = await this.work(calls.flatMap(({ items }) => items));
      for (const { items, resolve } of calls) resolve(results.splice(0, items.length));
    } catch (error) {
      for (const { reject } of calls) reject(error);
    }
    this.#running--;
    this.#startSoon();
  }
}
