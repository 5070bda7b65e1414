/** A growing list of 32-bit integers, outside the garbage collector's heap. */
export class IntList {
  length = 0;
  /** Longer than the list, and replaced when it grows. */
  items = new Int32Array(256);

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(Math.ceil(this.length * 1.5));
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }

  clear(): void {
    this.length = 0;
  }

  /** A view, not a copy. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
