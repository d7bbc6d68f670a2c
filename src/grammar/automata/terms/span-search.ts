import type { SpannedText, StateMachine } from '../../ir/expression.ts';
import { afterChar } from './derivatives.ts';
import { TermKind, type Term } from './term.ts';
import type { TermPool } from './term-pool.ts';

/** Walks that have come to the same term join at the next multiple of this. */
const STRIDE = 16;
const NOTE_BYTES = 40;

/** By the start of a machine, a condition and a place in the text: where the condition is first met from there. */
const firstEnds = new WeakMap<Term, Map<Term, Map<number, number>>>();

function isSpan({ kind, payload }: Term): boolean {
  return kind === TermKind.Machine && (payload as StateMachine).text !== undefined;
}

export const isSpanStart = (term: Term): boolean => isSpan(term) && term.min === 0;

/** Whether a term is what remains of a span that has been begun, and so may end anywhere. */
export const isInSpan = (term: Term): boolean => isSpan(term) && term.min > 0;

/**
 * Whether a span can go on to meet `condition` within `room` characters. Reading the text from the places where
 * the span occurs makes none of its machine's states, of which a search would need one for each character.
 */
export function spanMeets(pool: TermPool, span: Term, condition: Term, room: number): boolean {
  const machine = span.payload as StateMachine;
  const { chars, endsOf } = machine.text as SpannedText;
  const start = pool.machine(machine, 0);
  const known = firstEnds.get(start) ?? new Map<Term, Map<number, number>>();
  firstEnds.set(start, known);

  const firstEnd = (from: number): number => {
    const passed: [Term, number][] = [];
    let end: number | undefined;
    for (let [term, at] = [condition, from]; end === undefined; at++) {
      if (term.nullable) end = at;
      else if (term === pool.nothing || term.shortest > chars.length - at) end = Infinity;
      else if (at % STRIDE === 0 && (end = known.get(term)?.get(at)) === undefined) passed.push([term, at]);
      if (end === undefined) term = afterChar(pool, term, chars[at]);
    }
    for (const [term, at] of passed) known.set(term, (known.get(term) ?? new Map()).set(at, end));
    pool.meter.retain(NOTE_BYTES * passed.length, true);
    return end;
  };
  return endsOf(span.min).some((from) => firstEnd(from) <= from + Math.min(room, chars.length));
}
