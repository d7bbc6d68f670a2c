import type { Cursor } from '../cursor.ts';
import type { Opening } from '../notations/notation.ts';
import type { Container } from '../place.ts';
import { folded } from '../respell/index.ts';
import { memberId, type Revision } from './decision.ts';
import { wholeKeys, type WholeText } from './whole-texts.ts';

/** All that the grammar allows where a member could start. */
export class WaysOn {
  /** Without those that have been left out, and without the undeclared ones. */
  readonly keys: WholeText[];
  readonly items: Opening[];
  readonly ends: Revision[];
  readonly #keyStarts: Opening[];
  readonly #takesAnyKey: boolean;
  readonly #leftOut: ReadonlySet<string>;

  constructor(cursor: Cursor, leftOut: ReadonlySet<string>) {
    const openings = cursor.place.notation.openings(cursor);
    this.#leftOut = leftOut;
    this.#keyStarts = openings.filter(({ kind }) => kind === 'key');
    const lists = this.#keyStarts.map((opening) => wholeKeys(opening.cursor));
    this.#takesAnyKey = lists.includes(undefined);
    this.keys = lists.flatMap((list) => list ?? []).filter((key) => this.#isWanted(key));
    this.items = openings.filter(({ kind }) => kind === 'item');
    this.ends = openings.filter(({ kind }) => kind === 'close' || kind === 'end').map(revisionOf);
  }

  get hasChoice(): boolean {
    return this.#takesAnyKey || this.keys.length + this.items.length + this.ends.length > 1;
  }

  mayLeave(array: Container): boolean {
    const isOuter = ({ indent = array.indent }: Opening): boolean => indent !== array.indent;
    return this.#keyStarts.length + this.ends.length > 0 || this.items.some(isOuter);
  }

  itemNear(indent: number | undefined): Opening | undefined {
    return nearestFirst(this.items, indent).at(0);
  }

  /** The key that is spelt `text`, or else one that differs from it only in case and separators. */
  keyFor(text: string, indent: number | undefined): WholeText | undefined {
    const own = nearestFirst(this.#keyStarts, indent).flatMap(({ cursor }) => writeKey(cursor, text) ?? []);
    return (
      own.find((key) => this.#isWanted(key)) ?? this.keys.find((key) => folded(key.text) === folded(text))
    );
  }

  #isWanted({ cursor, text }: WholeText): boolean {
    return !this.#leftOut.has(memberId(cursor.place, text));
  }
}

export function revisionOf({ kind, cursor, separated = cursor }: Opening): Revision {
  return { cursor: separated, isEnd: kind === 'end' };
}

function nearestFirst(openings: readonly Opening[], wanted = 0): Opening[] {
  const distance = ({ indent = 0 }: Opening): number => Math.abs(indent - wanted);
  return openings.toSorted((a, b) => distance(a) - distance(b));
}

function writeKey(start: Cursor, text: string): WholeText | undefined {
  const cursor = start.place.notation
    .quotings('key')
    .map(({ open, close, escape }) => start.after(open + escape(text) + close))
    .find((written) => written?.place.part === 'lead' && written.place.key === text);
  return cursor && { cursor, text };
}
