import { isUnescaped } from '../../ir/quoting.ts';
import { afterChar } from './derivatives.ts';
import { quotingOf } from './json-string.ts';
import { afterListed } from './lists.ts';
import { isLive } from './liveness.ts';
import { afterMenuRun } from './menus.ts';
import { TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/**
 * What remains of a key or a string after several bytes, with no terms for the places in between.
 * Undefined unless it is sure not to end within them, or with them.
 */
export function afterRun(
  pool: TermPool,
  term: Term,
  bytes: Uint8Array,
  from: number,
  to: number,
): Term | undefined {
  if (term.kind === TermKind.Menu) return afterMenuRun(pool, term, bytes, from, to);
  if (term.kind !== TermKind.Quoted) return undefined;
  const quoting = quotingOf(term);
  const isNegated = term.items[0].kind === TermKind.Not;
  let value = isNegated ? term.items[0].items[0] : term.items[0];
  for (let i = from; i < to; i++) if (bytes[i] >= 0x80 || !isUnescaped(quoting, bytes[i])) return undefined;
  if (value.kind === TermKind.List) value = afterListed(pool, value, bytes, from, to);
  else
    for (let i = from; i < to && value !== pool.anyText && value !== pool.nothing; i++)
      value = afterChar(pool, value, bytes[i]);
  const rest = pool.quoted(isNegated ? pool.not(value) : value, quoting);
  return isLive(pool, rest) ? rest : pool.nothing;
}
