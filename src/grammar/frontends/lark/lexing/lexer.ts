import { regularTerm } from '../../../automata/compile.ts';
import { edgesOf } from '../../../automata/terms/derivatives.ts';
import { isLive } from '../../../automata/terms/liveness.ts';
import type { Edge, Term } from '../../../automata/terms/term.ts';
import { TermPool } from '../../../automata/terms/term-pool.ts';
import { charSet, rangesOf, type CharRange, type CharSet } from '../../../ir/char-set.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import { alphabetOf } from '../../regex/machine/alphabet.ts';
import { movesOver } from '../../regex/machine/index.ts';
import { NO_ROW, reduce } from '../../regex/machine/table.ts';
import { cached, type Effort, type Terminal } from './terminal.ts';

/** Where the lexer stands after some text, were every terminal allowed. */
interface State {
  /** What remains of each terminal that the text may be the start of. */
  rests: Map<Terminal, Term>;
  /** The lazy terminals that a shorter text matched. */
  earlier: Terminal[];
  moves?: { set: CharSet; to: State }[];
}

/** Those texts of a terminal that the lexer cannot tell apart once they end. */
export interface Ending {
  matched: Terminal[];
  earlier: Terminal[];
  /** For each terminal that can go on, the characters whose first byte it takes. */
  goesOn: [Terminal, CharSet][];
  states: State[];
}

/** The characters that start with the same byte of UTF-8 as `code`. */
function sameFirstByte(code: number): CharRange {
  if (code < 0x80) return [code, code];
  const [least, rest] = code < 0x800 ? [0x80, 0x3f] : code < 0x10000 ? [0x800, 0xfff] : [0x10000, 0x3ffff];
  return [Math.max(least, code & ~rest), code | rest];
}

/** One automaton for all the terminals, built as far as it is asked about. */
export class Lexer {
  readonly #pool = new TermPool();
  readonly #effort: Effort;
  readonly #ids: Map<Terminal, number>;
  readonly #states = new Map<string, State>();
  readonly #start: State;
  readonly #endings = new Map<Terminal, Ending[]>();
  readonly #firsts = new Map<Term, CharSet>();
  readonly #texts = new Map<string, Expression>();

  constructor(terminals: Terminal[], effort: Effort) {
    this.#effort = effort;
    this.#ids = new Map(terminals.map((terminal, id) => [terminal, id]));
    const rests = new Map(terminals.map((terminal) => [terminal, regularTerm(this.#pool, terminal.lexed)]));
    this.#start = { rests, earlier: [] };
  }

  firstOf(terminal: Terminal): CharSet {
    return this.#first(this.#start.rests.get(terminal) as Term);
  }

  endingsOf(terminal: Terminal): Ending[] {
    return cached(this.#endings, terminal, () => {
      const endings = new Map<string, Ending>();
      for (const state of this.#statesOf(terminal)) {
        if (!state.rests.get(terminal)?.nullable) continue;
        const rests = [...state.rests];
        const matched = rests.filter(([, rest]) => rest.nullable).map(([one]) => one);
        const goesOn = rests.map(([one, rest]): Ending['goesOn'][0] => [one, this.#firstBytes(rest)]);
        const sets = goesOn.map(([one, set]) => `${this.#ids.get(one)}:${set.join()}`);
        const key = [this.#keyOf(matched), this.#keyOf(state.earlier), ...sets].join(' ');
        this.#effort.spend(4 * rests.length);
        cached(endings, key, () => ({ matched, earlier: state.earlier, goesOn, states: [] })).states.push(
          state,
        );
      }
      return [...endings.values()];
    });
  }

  /** The texts of a terminal that have one of the endings, which are given by their indexes. */
  textsOf(terminal: Terminal, indexes: number[]): Expression {
    return cached(this.#texts, `${this.#ids.get(terminal)} ${indexes.join()}`, () => {
      const accepting = new Set(indexes.flatMap((index) => this.endingsOf(terminal)[index].states));
      const states = this.#statesOf(terminal);
      const rowOf = new Map(states.map((state, row) => [state, row]));
      const onward = states.map((state) => this.#moves(state).filter(({ to }) => rowOf.has(to)));
      const sets = new Map(onward.flat().map(({ set }) => [set.join(), set]));
      const letters = alphabetOf(sets.values(), true, this.#effort);
      this.#effort.spend(states.length * letters.length);
      const rows = reduce(
        states.map((state, row) => {
          const moves = onward[row].map(({ set, to }) => ({ set: sets.get(set.join()) as CharSet, to }));
          const next = letters.map(({ within }) => moves.find(({ set }) => within.has(set))?.to);
          return { accepts: accepting.has(state), next: next.map((to) => (to && rowOf.get(to)) ?? NO_ROW) };
        }),
      );
      if (rows.length === 0) return NOTHING;
      const key = `table ${JSON.stringify([letters.map(({ symbols }) => symbols), rows])}`;
      const moves = movesOver(rows, letters, this.#effort);
      return { kind: 'machine', key, accepts: (row) => rows[row].accepts, moves };
    });
  }

  #keyOf(terminals: Terminal[]): string {
    return terminals.map((terminal) => this.#ids.get(terminal)).join();
  }

  #edges(term: Term): Edge[] {
    const { meter } = this.#pool;
    meter.startOperation();
    const workBefore = meter.totalWork;
    const edges = edgesOf(this.#pool, term).filter(({ target }) => isLive(this.#pool, target));
    this.#effort.spend(edges.length + (meter.totalWork - workBefore) / 8);
    return edges;
  }

  #first(term: Term): CharSet {
    return cached(this.#firsts, term, () => charSet(this.#edges(term).map(({ from, to }) => [from, to])));
  }

  /** llguidance's lexer goes on as soon as one byte fits, and never comes back. */
  #firstBytes(term: Term): CharSet {
    const ranges = rangesOf(this.#first(term));
    return charSet(ranges.map(([from, to]) => [sameFirstByte(from)[0], sameFirstByte(to)[1]]));
  }

  #statesOf(terminal: Terminal): State[] {
    const states = new Set([this.#start]);
    for (const state of states) {
      this.#effort.spend(1 + this.#moves(state).length / 8);
      for (const { to } of this.#moves(state)) if (to.rests.has(terminal)) states.add(to);
    }
    return [...states];
  }

  #moves(state: State): NonNullable<State['moves']> {
    if (state.moves) return state.moves;
    const isDone = ([{ role }, rest]: [Terminal, Term]): boolean => role === 'lazy' && rest.nullable;
    const earlier = [...state.earlier, ...[...state.rests].filter(isDone).map(([terminal]) => terminal)];
    const edges = [...state.rests]
      .filter((rest) => !isDone(rest))
      .flatMap(([terminal, rest]) => this.#edges(rest).map((edge) => ({ terminal, ...edge })));

    // The characters are cut wherever an edge starts or ends.
    const cuts = [...new Set(edges.flatMap(({ from, to }) => [from, to + 1]))].sort((a, b) => a - b);
    const places = new Map(cuts.map((cut, place) => [cut, place]));
    const stretches = cuts.map((): [Terminal, Term][] => []);
    for (const { terminal, from, to, target } of edges)
      for (let at = places.get(from) as number; cuts[at] <= to; at++) stretches[at].push([terminal, target]);

    const ranges = new Map<State, CharRange[]>();
    stretches.forEach((rests, at) => {
      if (rests.length === 0) return;
      this.#effort.spend(rests.length);
      const key = `${this.#keyOf(earlier)} ${rests.map(([one, { id }]) => `${this.#ids.get(one)}:${id}`).join()}`;
      const to = cached(
        this.#states,
        key,
        () => (this.#effort.spend(40), { rests: new Map(rests), earlier }),
      );
      cached(ranges, to, () => []).push([cuts[at], cuts[at + 1] - 1]);
    });
    return (state.moves = Array.from(ranges, ([to, some]) => ({ set: charSet(some), to })));
  }
}
