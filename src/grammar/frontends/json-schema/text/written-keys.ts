import type { Progress } from './progress.ts';

/** The progress of an object whose keys have no one order, in a form that is quick to advance and to look up. */
export class WrittenKeys implements Progress {
  readonly index = 0;
  readonly used: bigint;
  readonly count: number;
  readonly fitting: readonly number[];
  readonly open: boolean;
  /** What `used` holds, but quick to scan: 1 for each key that has not been written. */
  readonly isUnused: Uint8Array;
  readonly #hashOfUsed: number;

  private constructor(
    { used, count, fitting, open }: Omit<Progress, 'index'>,
    isUnused: Uint8Array,
    hashOfUsed: number,
  ) {
    this.used = used;
    this.count = count;
    this.fitting = fitting;
    this.open = open;
    this.isUnused = isUnused;
    this.#hashOfUsed = hashOfUsed;
  }

  static start({ used, count, fitting, open }: Progress, keyCount: number): WrittenKeys {
    return new WrittenKeys({ used, count, fitting, open }, new Uint8Array(keyCount).fill(1), 0);
  }

  get hash(): number {
    return this.#hashOfUsed ^ this.count;
  }

  withKey(key: number, count: number, fitting = this.fitting): WrittenKeys {
    const used = this.used | (1n << BigInt(key));
    const isUnused = this.isUnused.slice();
    isUnused[key] = 0;
    const mixed = Math.imul(key + 1, 0x2c1b3c6d);
    const hash = this.#hashOfUsed ^ (Math.imul(mixed ^ (mixed >>> 15), 0x297a2d39) >>> 2);
    return new WrittenKeys({ used, count, fitting, open: this.open }, isUnused, hash);
  }

  withUndeclared(count: number, fitting = this.fitting, open = this.open): WrittenKeys {
    return new WrittenKeys({ used: this.used, count, fitting, open }, this.isUnused, this.#hashOfUsed);
  }

  equals({ used, count, fitting, open }: WrittenKeys): boolean {
    const fitsAlike = fitting === this.fitting || fitting.join() === this.fitting.join();
    return fitsAlike && used === this.used && count === this.count && open === this.open;
  }
}
