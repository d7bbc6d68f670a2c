import type { Letter } from './alphabet.ts';
import type { Budget } from './budget.ts';
import { FALSE, TRUE, type BooleanFormula, type BooleanFormulas } from './boolean-formulas.ts';
import { DONE, type Look, type Nfa, type CharStep } from './nfa.ts';

// A formula is a condition on the text that is still to come. Its variables are the automaton's steps,
// each meaning "that text begins with a match from here", so a lookahead is just a subformula.
// A lookbehind is instead run alongside, from every position, and is true where it has just finished.

/** The places that have been reached, each under the lookaheads that are still undecided on the way to it. */
export type Threads = Map<number, BooleanFormula>;

export interface RegexState {
  /** What the rest of the text must satisfy. */
  goal: BooleanFormula;
  lookbehinds: Map<Look, Threads>;
}

export interface Workshop {
  nfa: Nfa;
  formulas: BooleanFormulas;
  budget: Budget;
}

/** Works out the state at one position of the text: the start, or one letter after a known state. */
export class StateBuilder {
  readonly #shop: Workshop;
  readonly #previous: { state: RegexState; letter: Letter } | undefined;
  readonly #matches = new Map<number, BooleanFormula>();
  readonly #advanced = new Map<BooleanFormula, BooleanFormula>();
  readonly #lookbehinds = new Map<Look, Threads>();

  constructor(shop: Workshop, previous?: { state: RegexState; letter: Letter }) {
    this.#shop = shop;
    this.#previous = previous;
  }

  state(): RegexState {
    const { nfa } = this.#shop;
    const goal = this.#previous ? this.#advance(this.#previous.state.goal) : this.#matchFrom(nfa.start);
    // Once the verdict is certain, the past no longer matters.
    const looks = goal === TRUE || goal === FALSE ? [] : nfa.lookbehinds;
    return { goal, lookbehinds: new Map(looks.map((look) => [look, this.#threadsOf(look)])) };
  }

  /** Restates a formula of the previous position for this one. */
  #advance(formula: BooleanFormula): BooleanFormula {
    const valueOf = (place: number): BooleanFormula => {
      const next = this.#stepFrom(place);
      return next === undefined ? FALSE : this.#matchFrom(next);
    };
    return this.#shop.formulas.substitute(formula, valueOf, this.#advanced);
  }

  #stepFrom(place: number): number | undefined {
    const { set, next } = this.#shop.nfa.places[place] as CharStep;
    return this.#previous?.letter.within.has(set) ? next : undefined;
  }

  #matchFrom(start: number): BooleanFormula {
    let match = this.#matches.get(start);
    if (match !== undefined) return match;
    const { formulas } = this.#shop;
    match = FALSE;
    for (const [place, condition] of this.#spread([[start, TRUE]])) {
      const thread = place === DONE ? condition : formulas.choose(formulas.variable(place), condition, FALSE);
      match = formulas.choose(thread, TRUE, match);
    }
    this.#matches.set(start, match);
    return match;
  }

  #threadsOf(look: Look): Threads {
    let threads = this.#lookbehinds.get(look);
    if (threads) return threads;
    const arrivals: [number, BooleanFormula][] = [[look.start, TRUE]];
    for (const [place, condition] of this.#previous?.state.lookbehinds.get(look) ?? []) {
      const next = place === DONE ? undefined : this.#stepFrom(place);
      if (next !== undefined) arrivals.push([next, this.#advance(condition)]);
    }
    this.#lookbehinds.set(look, (threads = this.#spread(arrivals)));
    return threads;
  }

  /** Follows forks and tests as far as the steps and the end, which it gives in ascending order. */
  #spread(pending: [number, BooleanFormula][]): Threads {
    const { nfa, formulas, budget } = this.#shop;
    const reached: Threads = new Map();
    for (let arrival = pending.pop(); arrival; arrival = pending.pop()) {
      budget.spend(2);
      const before = reached.get(arrival[0]) ?? FALSE;
      const condition = formulas.choose(arrival[1], TRUE, before);
      if (condition === before) continue;
      reached.set(arrival[0], condition);
      const place = nfa.places[arrival[0]];
      if (place.kind === 'fork') for (const option of place.options) pending.push([option, condition]);
      if (place.kind === 'test') {
        const { look, negated, next } = place;
        const found = look.behind ? (this.#threadsOf(look).get(DONE) ?? FALSE) : this.#matchFrom(look.start);
        pending.push([
          next,
          negated ? formulas.choose(found, FALSE, condition) : formulas.choose(found, condition, FALSE),
        ]);
      }
    }
    const waiting = [...reached].filter(([place]) => place === DONE || nfa.places[place].kind === 'step');
    return new Map(waiting.sort((a, b) => a[0] - b[0]));
  }
}
