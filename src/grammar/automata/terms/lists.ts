import { mapList } from '../../ir/list-of.ts';
import { seek } from './menus.ts';
import { Edge, ListRange, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

// An undeclared key is any text but an object's declared keys. Few outputs spell those out here, so they stay a sorted
// list of ASCII texts, where literals would take a term for each character.

/** What remains of the texts that go on with `chars`, from `from` up to `to`. */
export function afterListed(
  pool: TermPool,
  list: Term,
  chars: ArrayLike<number>,
  from: number,
  to: number,
): Term {
  const range = list.payload as ListRange;
  const { texts } = range.list;
  let { first, end, read } = range;
  for (let i = from; i < to && first < end; i++, read++) {
    if (texts[first].length === read) first++;
    end = seek(texts, first, end, read, chars[i] + 1);
    first = seek(texts, first, end, read, chars[i]);
  }
  return first < end ? pool.list(new ListRange(range.list, first, end, read)) : pool.nothing;
}

/** Each character that one of the texts goes on with, in rising order. */
export function nextListed(list: Term): number[] {
  const {
    list: { texts },
    first,
    end,
    read,
  } = list.payload as ListRange;
  const chars: number[] = [];
  for (let index = first + Number(list.nullable); index < end;) {
    const char = texts[index].charCodeAt(read);
    chars.push(char);
    index = seek(texts, index, end, read, char + 1);
  }
  return chars;
}

export function listEdges(pool: TermPool, list: Term): Edge[] {
  return mapList(nextListed(list), (char) => new Edge(char, char, afterListed(pool, list, [char], 0, 1)));
}
