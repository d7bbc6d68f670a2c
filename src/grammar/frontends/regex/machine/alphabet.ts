import { intersect, type CharSet } from '../../../ir/char-set.ts';
import { otherSymbols } from '../symbol-sets.ts';
import type { Budget } from './budget.ts';

/** Symbols that no set of the regex tells apart. */
export interface Letter {
  symbols: CharSet;
  /** The regex's sets that hold them. */
  within: Set<CharSet>;
}

export function alphabetOf(
  sets: Iterable<CharSet>,
  unicode: boolean,
  budget: Pick<Budget, 'spend'>,
): Letter[] {
  const copies = new Map<string, CharSet[]>();
  for (const set of sets) {
    budget.spend(set.length);
    const key = set.join();
    if (copies.get(key)?.push(set) === undefined) copies.set(key, [set]);
  }

  let parts = [{ symbols: otherSymbols([], unicode), within: [] as CharSet[] }];
  for (const equals of copies.values()) {
    const [inside, outside] = [equals[0], otherSymbols(equals[0], unicode)];
    parts = parts.flatMap((part) => {
      budget.spend(1 + ((part.symbols.length + inside.length) >> 4));
      const common = intersect(part.symbols, inside);
      if (common.length === 0) return [part];
      budget.spend(part.within.length + equals.length);
      const others = intersect(part.symbols, outside);
      const members = { symbols: common, within: part.within.concat(equals) };
      return others.length === 0 ? [members] : [members, { symbols: others, within: part.within }];
    });
  }
  return parts.map(({ symbols, within }) => ({ symbols, within: new Set(within) }));
}
