import { PAGE_POSITIONS } from '../kernels/cache-page.ts';
import { HEADER } from '../kernels/kernel.ts';

const CACHE_LINE_BYTES = 64;
/** Before and after everything, for the rotation reads up to half a head outside a row. */
const MARGIN_BYTES = 1024;

export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

/** The layout of one WebAssembly memory: what has a fixed size, and then the pages of the cache. */
export class Bank {
  #end = HEADER.bytes + MARGIN_BYTES;
  #pageBytes = 0;

  get cacheStart(): number {
    return this.#end + MARGIN_BYTES;
  }

  get pageBytes(): number {
    return this.#pageBytes;
  }

  /** Gives an address. */
  allocate(bytes: number): number {
    const address = this.#end;
    this.#end += roundUp(bytes, CACHE_LINE_BYTES);
    return address;
  }

  /** Gives an offset within each page. */
  allocateInPage(bytes: number): number {
    return (this.#pageBytes += bytes) - bytes;
  }

  bytesFor(positions: number): number {
    return this.cacheStart + Math.ceil(positions / PAGE_POSITIONS) * this.#pageBytes;
  }
}
