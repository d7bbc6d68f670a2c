import { TupleInterner } from '../../../automata/tuple-interner.ts';
import { ANY_CHAR, intersect, unite, type CharSet } from '../../../ir/char-set.ts';
import { NOTHING, type Expression, type StateMachine } from '../../../ir/expression.ts';
import { hasSurrogate, pairsOf } from '../symbol-sets.ts';
import { ANY_SYMBOL, list, repeated, TEXT_END, type Tree } from '../tree.ts';
import { alphabetOf, type Letter } from './alphabet.ts';
import type { Budget } from './budget.ts';
import { FALSE, BooleanFormulas } from './boolean-formulas.ts';
import { Nfa } from './nfa.ts';
import { StateBuilder, type RegexState, type Workshop } from './state-builder.ts';
import { NO_ROW, reduce, type Row } from './table.ts';

interface Options {
  key: string;
  anywhere: boolean;
  unicode: boolean;
}

/** A deterministic automaton for any tree. It is built in full, so that generation never meets its limits. */
export function machineFor(tree: Tree, { key, anywhere, unicode }: Options, budget: Budget): Expression {
  const framed = list('sequence', anywhere ? [repeated(ANY_SYMBOL, 0, Infinity), tree] : [tree, TEXT_END]);
  const nfa = new Nfa(framed, budget);
  const sets = new Set(nfa.places.flatMap((place) => (place.kind === 'step' ? [place.set] : [])));
  const letters = alphabetOf(sets, unicode, budget);
  const rows = reduce(explore({ nfa, formulas: new BooleanFormulas(budget), budget }, letters));
  if (rows.length === 0) return NOTHING;
  return {
    kind: 'machine',
    key,
    accepts: (state) => rows[state].accepts,
    moves: movesOver(rows, letters, budget),
  };
}

function explore(shop: Workshop, letters: readonly Letter[]): Row[] {
  const states: RegexState[] = [];
  const keys = new TupleInterner();
  const rowOf = (state: RegexState): number => {
    if (state.goal === FALSE) return NO_ROW;
    keys.push(state.goal);
    for (const threads of state.lookbehinds.values()) {
      keys.push(threads.size);
      for (const [place, condition] of threads) keys.push(place).push(condition);
    }
    const row = keys.intern();
    if (row === states.length) shop.budget.check('states', states.push(state));
    return row;
  };

  rowOf(new StateBuilder(shop).state());
  const rows: Row[] = [];
  for (const state of states) {
    shop.budget.spend(4 * letters.length);
    const next = letters.map((letter) => rowOf(new StateBuilder(shop, { state, letter }).state()));
    // At the end of the text no step can be taken.
    rows.push({ accepts: shop.formulas.holdsWhenAllFalse(state.goal), next });
  }
  return rows;
}

/** Turns letters back into characters. Without the `u` flag, one above U+FFFF is two letters in a row. */
export function movesOver(
  rows: readonly Row[],
  letters: readonly Letter[],
  budget: Pick<Budget, 'spend'>,
): StateMachine['moves'] {
  const spellings = letters.map(({ symbols }, letter) => ({
    set: intersect(symbols, ANY_CHAR),
    path: [letter],
  }));
  const halves = [...letters.keys()].filter((letter) => hasSurrogate(letters[letter].symbols));
  for (const high of halves) {
    for (const low of halves) {
      const set = pairsOf(letters[high].symbols, letters[low].symbols);
      budget.spend(4 + set.length);
      spellings.push({ set, path: [high, low] });
    }
  }
  return (state) => {
    const setsByTarget = new Map<number, CharSet[]>();
    for (const { set, path } of spellings) {
      const to = path.reduce((row, letter) => rows[row]?.next[letter] ?? NO_ROW, state);
      if (to === NO_ROW || set.length === 0) continue;
      if (setsByTarget.get(to)?.push(set) === undefined) setsByTarget.set(to, [set]);
    }
    return Array.from(setsByTarget, ([to, sets]) => ({ set: unite(sets), to }));
  };
}
