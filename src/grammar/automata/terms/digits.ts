import { listOf } from '../../ir/list-of.ts';
import type { Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/** A way to write numbers at a fixed width, such as UTF-8's continuation bytes or hex. */
export interface Numerals {
  radix: number;
  /** One digit with a value from `low` to `high`. The last digit has place 0. */
  digit(pool: TermPool, low: number, high: number, place: number): Term;
}

/** The numbers from `low` to `high`, written with `width` digits. */
export function numbersBetween(
  pool: TermPool,
  numerals: Numerals,
  width: number,
  low: number,
  high: number,
): Term {
  if (width === 0) return pool.empty;
  const unit = (numerals.radix ** (width - 1)) | 0;
  const options = listOf<Term>();
  while (low <= high) {
    const first = (low / unit) | 0;
    const wholeUnits = low % unit === 0 ? ((high + 1 - low) / unit) | 0 : 0;
    const last = first + Math.max(wholeUnits - 1, 0);
    const end = Math.min(high, (last + 1) * unit - 1) | 0;
    const rest = numbersBetween(pool, numerals, width - 1, low % unit, end % unit);
    options.push(pool.cat(numerals.digit(pool, first, last, width - 1), rest));
    low = end + 1;
  }
  return pool.or(options);
}
