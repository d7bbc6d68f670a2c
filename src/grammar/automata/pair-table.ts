export const ABSENT = -1;
const MOST_KEPT = 1 << 14;

/** A map from two integers to a natural number, with no allocation per look-up. */
export class PairTable {
  /** Open addressing, four entries a slot: the pair, the value + 1, and padding. */
  #slots = new Int32Array(1024);
  #count = 0;

  get(a: number, b: number): number {
    return this.#slots[this.#slotOf(a, b) + 2] - 1;
  }

  set(a: number, b: number, value: number): void {
    const slots = this.#slots;
    const slot = this.#slotOf(a, b);
    if (slots[slot + 2] === 0) this.#count++;
    slots[slot] = a;
    slots[slot + 1] = b;
    slots[slot + 2] = value + 1;
    if (7 * this.#count > slots.length) this.#grow();
  }

  /** Keeps its room, unless emptying that would cost more than growing again. */
  clear(): void {
    if (this.#slots.length > MOST_KEPT) this.#slots = new Int32Array(MOST_KEPT);
    else this.#slots.fill(0);
    this.#count = 0;
  }

  #slotOf(a: number, b: number): number {
    const slots = this.#slots;
    const wrap = slots.length - 4;
    const hash = Math.imul(Math.imul(a, 0x2c1b3c6d) ^ b, 0x9e3779b1);
    let slot = (hash ^ (hash >>> 15)) & wrap;
    while (slots[slot + 2] !== 0 && (slots[slot] !== a || slots[slot + 1] !== b)) slot = (slot + 4) & wrap;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    this.#count = 0;
    for (let i = 0; i < old.length; i += 4)
      if (old[i + 2] !== 0) this.set(old[i], old[i + 1], old[i + 2] - 1);
  }
}
