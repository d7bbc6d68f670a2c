import type { Edge, MenuRange, Offer, Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

// A menu is a choice whose options each start with fixed ASCII text, as an object's keys do. It is one
// part however wide it is, and nothing behind a text is compiled until that text is read. All the menus
// of one object share a sorted list of texts, and differ only in which of them they offer.

export const rangeOf = (menu: Term): MenuRange => menu.payload as MenuRange;

export function menuOf(
  pool: TermPool,
  offer: Offer,
  first = 0,
  last = offer.texts.length - 1,
  read = 0,
): Term {
  pool.meter.spend((last - first) >> 4);
  while (first <= last && !offer.has(first)) first++;
  while (last > first && !offer.has(last)) last--;
  return first > last ? pool.nothing : pool.menu({ offer, first, last, read });
}

/** How many characters all the texts start with, short of any one's end. */
export function sharedLength({ offer: { texts }, first, last, read }: MenuRange): number {
  let length = read;
  while (
    length + 1 < texts[first].length &&
    texts[first].charCodeAt(length) === texts[last].charCodeAt(length)
  )
    length++;
  return length;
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
  const { offer, first, last, read } = rangeOf(menu);
  const end = seek(offer.texts, first, last + 1, read, char + 1);
  const ended: Term[] = [];
  let option = seek(offer.texts, first, end, read, char);
  for (; option < end && offer.texts[option].length === read + 1; option++)
    if (offer.has(option)) ended.push(offer.after(option));
  const left = option < end ? menuOf(pool, offer, option, end - 1, read + 1) : pool.nothing;
  return ended.length === 0 ? left : pool.or(left === pool.nothing ? ended : [left, ...ended]);
}

/** Undefined if a text ends within the bytes, or with them. */
export function afterMenuRun(
  pool: TermPool,
  menu: Term,
  bytes: Uint8Array,
  from: number,
  to: number,
): Term | undefined {
  const { offer, last } = rangeOf(menu);
  let { first, read } = rangeOf(menu);
  let end = last + 1;
  for (let i = from; i < to; i++) {
    end = seek(offer.texts, first, end, read, bytes[i] + 1);
    first = seek(offer.texts, first, end, read++, bytes[i]);
    if (first === end) return pool.nothing;
    if (offer.texts[first].length === read) return undefined;
  }
  return menuOf(pool, offer, first, end - 1, read);
}

export function menuEdges(pool: TermPool, menu: Term): Edge[] {
  const range = rangeOf(menu);
  const edges: Edge[] = [];
  for (let option = range.first; option <= range.last;) {
    const char = range.offer.texts[option].charCodeAt(range.read);
    const target = afterMenuChar(pool, menu, char);
    if (target !== pool.nothing) edges.push({ from: char, to: char, target });
    option = seek(range.offer.texts, option, range.last + 1, range.read, char + 1);
  }
  return edges;
}

/** An ordinary choice that is as dear to finish as the menu. */
export function unfoldMenu(pool: TermPool, menu: Term): Term {
  const { offer, first, last, read } = rangeOf(menu);
  if (read === 0 && offer.unfolded) return offer.unfolded();
  const options: Term[] = [];
  for (let option = first; option <= last; option++)
    if (offer.has(option)) options.push(pool.text(offer.texts[option].slice(read), offer.least(option)));
  return pool.or(options);
}
