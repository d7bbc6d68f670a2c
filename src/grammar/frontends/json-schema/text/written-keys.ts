import type { Progress } from './progress.ts';

/** The progress of an object whose keys have no one order, in a form that is quick to advance and compare. */
export class WrittenKeys {
  /** 1 for each key that has not been written. */
  readonly isUnused: Uint8Array;
  /** The same for equal sets of keys. */
  readonly hash: number;
  readonly count: number;
  readonly fitting: readonly number[];
  readonly open: boolean;

  constructor(isUnused: Uint8Array, hash: number, count: number, fitting: readonly number[], open: boolean) {
    this.isUnused = isUnused;
    this.hash = hash;
    this.count = count;
    this.fitting = fitting;
    this.open = open;
  }

  get progress(): Progress {
    const { isUnused, count, fitting, open } = this;
    const bits = isUnused.map((flag) => 1 - flag).reverse();
    return { index: 0, used: BigInt(`0b0${bits.join('')}`), count, fitting, open };
  }

  withKey(key: number, count: number, fitting = this.fitting): WrittenKeys {
    const isUnused = this.isUnused.slice();
    isUnused[key] = 0;
    const mixed = Math.imul(key + 1, 0x2c1b3c6d);
    const hash = this.hash ^ (Math.imul(mixed ^ (mixed >>> 15), 0x297a2d39) >>> 2);
    return new WrittenKeys(isUnused, hash, count, fitting, this.open);
  }

  withUndeclared(count: number, fitting = this.fitting, open = this.open): WrittenKeys {
    return new WrittenKeys(this.isUnused, this.hash, count, fitting, open);
  }

  equals({ isUnused, count, fitting, open }: WrittenKeys): boolean {
    if (count !== this.count || open !== this.open) return false;
    if (fitting !== this.fitting && fitting.join() !== this.fitting.join()) return false;
    let key = isUnused === this.isUnused ? isUnused.length : 0;
    while (key < isUnused.length && isUnused[key] === this.isUnused[key]) key++;
    return key === isUnused.length;
  }
}
