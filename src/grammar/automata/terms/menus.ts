import type { Edge, Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

// A menu is a choice whose options each start with fixed ASCII text, as an object's optional keys do.
// It is one part however wide it is, and nothing behind a text is compiled until that text is read.
// Menus are linked lists, so the keys after one key share all their terms with the keys after the next.

export const openingOf = (menu: Term): string => menu.payload as string;
export const afterOpening = (menu: Term): Term => menu.items[0];
export const nextOption = (menu: Term): Term | undefined => menu.items.at(1);

/** The same options with `read` characters of each behind us. */
function having(pool: TermPool, menu: Term, read: number): Term {
  return pool.menu(openingOf(menu), afterOpening(menu), nextOption(menu), read);
}

export function afterMenuChar(pool: TermPool, menu: Term, char: number): Term {
  const { min: read, max: shared } = menu;
  if (read < shared)
    return openingOf(menu).charCodeAt(read) === char ? having(pool, menu, read + 1) : pool.nothing;
  const open: Term[] = [];
  const targets: Term[] = [];
  let count = 0;
  for (let option: Term | undefined = menu; option; option = nextOption(option), count++) {
    const text = openingOf(option);
    if (text.charCodeAt(read) !== char) continue;
    if (text.length > read + 1) open.push(option);
    else targets.push(afterOpening(option));
  }
  pool.meter.spend(count >> 2);
  let left: Term | undefined;
  for (let i = open.length - 1; i >= 0; i--)
    left = pool.menu(openingOf(open[i]), afterOpening(open[i]), left);
  if (left) targets.push(having(pool, left, read + 1));
  return pool.or(targets);
}

export function menuEdges(pool: TermPool, menu: Term): Edge[] {
  const chars = new Set<number>();
  for (let option: Term | undefined = menu; option; option = nextOption(option))
    chars.add(openingOf(option).charCodeAt(menu.min));
  return Array.from(Uint8Array.from(chars).sort(), (char) => ({
    from: char,
    to: char,
    target: afterMenuChar(pool, menu, char),
  }));
}

/** A menu as an ordinary choice between its first option and the others. */
export function unfoldMenu(pool: TermPool, menu: Term): Term {
  const next = nextOption(menu);
  const first = pool.text(openingOf(menu).slice(menu.min), afterOpening(menu));
  return next ? pool.or([first, having(pool, next, menu.min)]) : first;
}
