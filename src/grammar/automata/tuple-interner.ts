/**
 * Numbers distinct tuples of integers 0, 1, 2… in order of first sight, with no string keys and no
 * allocation per look-up. Call `push` for each element, then `intern`.
 */
export class TupleInterner {
  /** The tuples back to back. The one being built follows the last. */
  #elements = new Int32Array(256);
  /** Tuple `id` lies from `starts[id]` to `starts[id + 1]`. */
  readonly #starts = [0];
  /** Open addressing, two entries a slot: the hash, then id + 1. */
  #slots = new Int32Array(256);
  #end = 0;
  #hash = 0;

  push(element: number): this {
    if (this.#end === this.#elements.length) {
      const larger = new Int32Array(2 * this.#end);
      larger.set(this.#elements);
      this.#elements = larger;
    }
    this.#elements[this.#end++] = element;
    const mixed = Math.imul(this.#hash ^ element, 0x9e3779b1) + 1;
    this.#hash = mixed ^ (mixed >>> 15);
    return this;
  }

  intern(): number {
    const count = this.#starts.length - 1;
    const hash = this.#hash;
    const slots = this.#slots;
    const wrap = slots.length - 2;
    this.#hash = 0;
    let slot = (hash << 1) & wrap;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & wrap) {
      const id = slots[slot + 1] - 1;
      if (slots[slot] === hash && this.#equalsNewest(id)) {
        this.#end = this.#starts[count];
        return id;
      }
    }
    slots[slot] = hash;
    slots[slot + 1] = count + 1;
    this.#starts.push(this.#end);
    if (4 * count > slots.length) this.#grow();
    return count;
  }

  #equalsNewest(id: number): boolean {
    const elements = this.#elements;
    const start = this.#starts[id];
    const newest = this.#starts[this.#starts.length - 1];
    const length = this.#end - newest;
    if (this.#starts[id + 1] - start !== length) return false;
    for (let i = 0; i < length; i++) if (elements[start + i] !== elements[newest + i]) return false;
    return true;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(2 * old.length));
    const wrap = slots.length - 2;
    for (let i = 0; i < old.length; i += 2) {
      if (old[i + 1] === 0) continue;
      let slot = (old[i] << 1) & wrap;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & wrap;
      slots[slot] = old[i];
      slots[slot + 1] = old[i + 1];
    }
  }
}
