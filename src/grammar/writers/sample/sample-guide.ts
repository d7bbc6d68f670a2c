import { regularTerm } from '../../automata/compile.ts';
import { isLive } from '../../automata/terms/liveness.ts';
import { TermPool } from '../../automata/terms/term-pool.ts';
import type { Expression } from '../../ir/expression.ts';
import type { Opaque } from '../../ir/shortest.ts';
import { WRITER_LIMITS } from '../errors.ts';
import { walkAutomaton } from './automaton-walk.ts';
import { Costs } from './costs.ts';
import type { Dice } from './dice.ts';

/** What a sample needs to know of a grammar: how to finish each part, and the automata of those that have one. */
export class SampleGuide {
  readonly costs = new Costs((opaque) => this.#measure(opaque));
  readonly #pool = new TermPool();

  walk(regular: Expression, freeSteps: number, dice: Dice): string {
    this.#pool.meter.startOperation();
    return walkAutomaton(this.#pool, regularTerm(this.#pool, regular), freeSteps, dice);
  }

  /** Tokens are read as `accepts` reads them. */
  #measure(opaque: Opaque): number {
    if (opaque.kind === 'token') {
      return opaque.negated ? 1 : typeof opaque.token === 'string' ? opaque.token.length : Infinity;
    }
    this.#pool.meter.startOperation();
    const term = regularTerm(this.#pool, opaque);
    const isTooLong = term !== this.#pool.nothing && term.shortest > WRITER_LIMITS.sampleLength;
    return isTooLong || isLive(this.#pool, term) ? Math.max(term.shortest, Number(!term.nullable)) : Infinity;
  }
}
