const MOST_KEPT = 1 << 18;

/** A growing list of integers, which the garbage collector need not look into. */
export class IntList {
  /** Replaced as the list grows. */
  items = new Int32Array(256);
  length = 0;

  /** Keeps its room, unless that is large. */
  clear(): void {
    if (this.items.length > MOST_KEPT) this.items = new Int32Array(MOST_KEPT);
    this.length = 0;
  }

  push(item: number): void {
    if (this.length === this.items.length) this.#grow(1);
    this.items[this.length++] = item;
  }

  append(source: Int32Array, from: number, to: number): void {
    if (this.length + to - from > this.items.length) this.#grow(to - from);
    const { items } = this;
    let { length } = this;
    for (let i = from; i < to; i++) items[length++] = source[i];
    this.length = length;
  }

  /** Drops the items from `to` up to `from`, and any repeats among the few after them. */
  moveDistinct(from: number, to: number): void {
    const { items, length } = this;
    let end = to;
    for (let i = from; i < length; i++) {
      let twin = to;
      while (twin < end && items[twin] !== items[i]) twin++;
      if (twin === end) items[end++] = items[i];
    }
    this.length = end;
  }

  /** Sorts the items from `from` on, and drops any repeats among them. */
  sortDistinct(from: number): void {
    const sorted = this.items.subarray(from, this.length).sort();
    this.length = from;
    for (let i = 0; i < sorted.length; i++)
      if (i === 0 || sorted[i] !== this.items[this.length - 1]) this.items[this.length++] = sorted[i];
  }

  toArray(): number[] {
    const array: number[] = [];
    for (let i = 0; i < this.length; i++) array.push(this.items[i]);
    return array;
  }

  #grow(more: number): void {
    const larger = new Int32Array(2 * (this.length + more));
    larger.set(this.items);
    this.items = larger;
  }
}
