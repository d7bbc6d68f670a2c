import { TERMINATORS, type Cursor } from './cursor.ts';
import type { Ledger } from './ledger.ts';
import { unescape } from './notations/loose-strings.ts';
import { scalarFrom, scalarJustFinished } from './place.ts';
import { numberSpellings } from './respell/numbers.ts';

// Every branch of a schema takes a value's plain spelling, but an `enum` takes no needless escape and an integer no
// `3.0`. Where a looser branch lets such a spelling through, it rules out the others, and what they allow later on.

const ESCAPE = /\\ud[89ab]..\\u.{4}|\\u(?!d[89ab]).{4}|\\[^u]/gi;

/** The output with what its last token finished spelt plainly, if the model's own spelling has ruled something out. */
export function plainOutput(ledger: Ledger): Cursor | undefined {
  const { end } = ledger;
  const before = ledger.after(ledger.entries.length - 1);
  const { part, closer, raw } = before.place;
  const from = scalarFrom(before.place);
  const number = part === 'scalar' && !closer ? scalarJustFinished(end.place) : undefined;
  if (number) {
    const start = ledger.cursorAt(from, end.text);
    const plain = plainNumber(end.text.slice(from, number.to));
    const other = plain === undefined ? undefined : start?.after(plain + end.text.slice(number.to));
    return other && !isSameState(other, end) ? other : undefined;
  }

  const tailFrom = closer === '"' && raw.includes('\\') ? from : before.text.length;
  if (closer !== '"' && end.place.closer !== '"') return undefined;
  const [{ escape }] = end.place.notation.quotings('string');
  let first: number | undefined;
  const tail = end.text.slice(tailFrom).replace(ESCAPE, (spelling, at: number) => {
    const isNew = tailFrom + at + spelling.length > before.text.length;
    const plain = isNew && /^\\[u/]/.test(spelling) ? escape(unescape(spelling)) : spelling;
    if (plain !== spelling) first ??= at;
    return plain;
  });
  if (first === undefined) return undefined;
  const other = ledger.cursorAt(tailFrom + first, end.text)?.after(tail.slice(first));
  return other && !isSameState(other, end) ? other : undefined;
}

/** `own` and the result are past a whole scalar. `write` gives the same past a bare one that is spelt otherwise. */
export function withPlainNumber(own: Cursor, write: (text: string) => Cursor | undefined): Cursor {
  const plain = plainNumber(own.text.slice(own.place.last?.from));
  const other = plain === undefined ? undefined : write(plain);
  const isSame = [...TERMINATORS].every((char) => isSameState(own.after(char), other?.after(char)));
  return other && !isSame ? other : own;
}

/** Undefined if `text` is plain already, or no number. */
function plainNumber(text: string): string | undefined {
  const spellings = /^-?\d[\d.eE+-]*$/.test(text) ? numberSpellings(text) : [];
  const plain = spellings.find((spelling) => !spelling.includes('e'));
  return plain === text ? undefined : plain;
}

function isSameState(a: Cursor | undefined, b: Cursor | undefined): boolean {
  return a?.position.locate().state === b?.position.locate().state;
}
