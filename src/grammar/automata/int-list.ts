const MOST_KEPT = 1 << 18;
/** Among fewer items, a scan finds a repeat sooner than a set is made. */
const MOST_COMPARED = 48;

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

  /** Drops the items from `to` up to `from`, and any repeats among those after them. The order stays. */
  moveDistinct(from: number, to: number): void {
    const { items, length } = this;
    if (length - from > MOST_COMPARED) return this.#moveManyDistinct(from, to);
    let end = to;
    for (let i = from; i < length; i++) {
      let twin = to;
      while (twin < end && items[twin] !== items[i]) twin++;
      if (twin === end) items[end++] = items[i];
    }
    this.length = end;
  }

  #moveManyDistinct(from: number, to: number): void {
    const distinct = new Set<number>();
    for (let i = from; i < this.length; i++) distinct.add(this.items[i]);
    this.length = to;
    for (const item of distinct) this.items[this.length++] = item;
  }

  /** Sorts, and drops any repeats. */
  sortDistinct(): void {
    const sorted = this.items.subarray(0, this.length).sort();
    this.length = Math.min(sorted.length, 1);
    for (let i = 1; i < sorted.length; i++)
      if (sorted[i] !== sorted[this.length - 1]) sorted[this.length++] = sorted[i];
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
