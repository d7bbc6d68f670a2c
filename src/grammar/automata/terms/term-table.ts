import type { Term } from './term.ts';
import { TupleInterner } from '../tuple-interner.ts';

/** Terms by their structure. `push` the parts of a key, then `find`, and `add` if nothing is found. */
export class TermTable {
  readonly #keys = new TupleInterner();
  readonly #terms: Term[] = [];
  readonly #parity: number;

  /** The two tables of a pool give out even and odd ids. */
  constructor(parity: 0 | 1) {
    this.#parity = parity;
  }

  get nextId(): number {
    return 2 * this.#terms.length + this.#parity;
  }

  push(element: number): this {
    this.#keys.push(element);
    return this;
  }

  find(): Term | undefined {
    const index = this.#keys.intern();
    return index < this.#terms.length ? this.#terms[index] : undefined;
  }

  add(term: Term): void {
    this.#terms.push(term);
  }
}
