/** Numbers 32-bit hashes in the order of arrival. A `Map` is several times slower and larger. */
export class KeyIndex {
  size = 0;
  // Key and number + 1 side by side, so that a look-up touches one cache line.
  #slots = new Int32Array(2048);

  static of(keys: Iterable<number>): KeyIndex {
    const index = new KeyIndex();
    for (const key of keys) index.add(key);
    return index;
  }

  /** The key's number, or -1. */
  find(key: number): number {
    return this.#slots[this.#slotOf(key) + 1] - 1;
  }

  /** The key's number, which is `size` before the call if the key is new. */
  add(key: number): number {
    const slot = this.#slotOf(key);
    if (this.#slots[slot + 1] > 0) return this.#slots[slot + 1] - 1;
    this.#slots[slot] = key;
    this.#slots[slot + 1] = ++this.size;
    if (this.size * 4 > this.#slots.length) this.#grow();
    return this.size - 1;
  }

  /** The keys, by their number. */
  keys(): Int32Array {
    const keys = new Int32Array(this.size);
    for (let slot = 0; slot < this.#slots.length; slot += 2) {
      if (this.#slots[slot + 1] > 0) keys[this.#slots[slot + 1] - 1] = this.#slots[slot];
    }
    return keys;
  }

  #slotOf(key: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (key << 1) & mask;
    while (slots[slot + 1] > 0 && slots[slot] !== key) slot = (slot + 2) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const to = this.#slotOf(old[from]);
      this.#slots[to] = old[from];
      this.#slots[to + 1] = old[from + 1];
    }
  }
}
