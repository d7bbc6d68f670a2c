import { listOf } from '../../ir/list-of.ts';
import { Edge, MenuRange, type Offer, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

// A menu is a choice whose options each start with fixed ASCII text, as an object's keys do. It is one
// part however wide it is, and nothing behind a text is compiled until that text is read. All the menus
// of one object share a sorted list of texts, and differ only in which of them they offer.

export const rangeOf = (menu: Term): MenuRange => menu.payload as MenuRange;

export function offersAny(offer: Offer, first: number, end: number): boolean {
  while (first < end && !offer.has(first)) first++;
  return first < end;
}

export function menuOf(
  pool: TermPool,
  offer: Offer,
  first = 0,
  end = offer.listing.texts.length,
  read = 0,
): Term {
  pool.meter.spend((end - first) >> 4);
  return offersAny(offer, first, end) ? pool.menu(new MenuRange(offer, first, end, read)) : pool.nothing;
}

/** The first option whose next character is `char` or above. */
export function seek(
  texts: readonly string[],
  first: number,
  end: number,
  read: number,
  char: number,
): number {
  while (first < end) {
    const middle = (first + end) >> 1;
    if (texts[middle].charCodeAt(read) < char) first = middle + 1;
    else end = middle;
  }
  return first;
}

export function afterMenuChar(pool: TermPool, menu: Term, char: number): Term {
  const range = rangeOf(menu);
  const { offer, read } = range;
  const { texts } = offer.listing;
  const end = seek(texts, range.first, range.end, read, char + 1);
  let option = seek(texts, range.first, end, read, char);
  let rest = pool.nothing;
  for (; option < end && texts[option].length === read + 1; option++)
    if (offer.has(option)) rest = pool.either(rest, offer.after(option));
  return pool.either(rest, menuOf(pool, offer, option, end, read + 1));
}

/** Undefined if a text ends within the bytes, or with them. */
export function afterMenuRun(
  pool: TermPool,
  menu: Term,
  bytes: Uint8Array,
  from: number,
  to: number,
): Term | undefined {
  const { offer } = rangeOf(menu);
  const { texts } = offer.listing;
  let { first, end, read } = rangeOf(menu);
  for (let i = from; i < to; i++) {
    end = seek(texts, first, end, read, bytes[i] + 1);
    first = seek(texts, first, end, read++, bytes[i]);
    if (first === end) return pool.nothing;
    if (texts[first].length === read) return undefined;
  }
  return menuOf(pool, offer, first, end, read);
}

export function menuEdges(pool: TermPool, menu: Term): Edge[] {
  const range = rangeOf(menu);
  const edges = listOf<Edge>();
  for (let option = range.first; option < range.end;) {
    const char = range.offer.listing.texts[option].charCodeAt(range.read);
    const target = afterMenuChar(pool, menu, char);
    if (target !== pool.nothing) edges.push(new Edge(char, char, target));
    option = seek(range.offer.listing.texts, option, range.end, range.read, char + 1);
  }
  return edges;
}

/** An ordinary choice that is as dear to finish as the menu. */
export function unfoldMenu(pool: TermPool, menu: Term): Term {
  const { offer, first, end, read } = rangeOf(menu);
  if (read === 0 && offer.unfolded) return offer.unfolded();
  const options: Term[] = [];
  for (let option = first; option < end; option++)
    if (offer.has(option))
      options.push(pool.text(offer.listing.texts[option].slice(read), offer.least(option)));
  return pool.or(options);
}
