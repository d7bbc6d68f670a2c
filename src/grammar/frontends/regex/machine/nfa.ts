import type { CharSet } from '../../../ir/char-set.ts';
import { ANY_SYMBOL, type Tree } from '../tree.ts';
import type { Budget } from './budget.ts';

/** A lookaround's own automaton. */
export interface Look {
  behind: boolean;
  start: number;
}

export interface CharStep {
  kind: 'step';
  set: CharSet;
  next: number;
}

export type NfaPlace =
  | CharStep
  | { kind: 'fork'; options: number[] }
  | { kind: 'test'; look: Look; negated: boolean; next: number }
  | { kind: 'done' };

/** The place at which the regex, or a lookaround, has matched, whatever follows. */
export const DONE = 0;

/** Thompson's automaton for a tree, with its counts unrolled. */
export class Nfa {
  readonly places: NfaPlace[] = [{ kind: 'done' }];
  readonly lookbehinds: Look[] = [];
  readonly start: number;
  readonly #budget: Budget;
  /** Copies of a lookaround share its automaton. */
  readonly #looks = { ahead: new Map<Tree, Look>(), behind: new Map<Tree, Look>() };

  constructor(tree: Tree, budget: Budget) {
    this.#budget = budget;
    this.start = this.#before(tree, DONE);
  }

  /** The place from which `tree` leads to `next`. */
  #before(tree: Tree, next: number): number {
    this.#budget.spend(1);
    switch (tree.kind) {
      case 'symbol':
        return this.#add({ kind: 'step', set: tree.set, next });
      case 'sequence':
        return tree.items.reduceRight((rest, item) => this.#before(item, rest), next);
      case 'choice':
        return this.#add({ kind: 'fork', options: tree.items.map((item) => this.#before(item, next)) });
      case 'repeat':
        return this.#repeat(tree.item, tree.min, tree.max, next);
      case 'start':
      case 'end':
        return this.#test(ANY_SYMBOL, tree.kind === 'start', true, next);
      default:
        return this.#test(tree.item, tree.kind === 'lookbehind', tree.negated, next);
    }
  }

  #repeat(item: Tree, min: number, max: number, next: number): number {
    let place = next;
    if (max === Infinity) {
      const options = [next];
      const loop = this.#add({ kind: 'fork', options });
      options.push(this.#before(item, loop));
      place = min === 0 ? loop : options[1];
    } else {
      for (let i = min; i < max; i++)
        place = this.#add({ kind: 'fork', options: [this.#before(item, place), next] });
    }
    for (let i = max === Infinity ? 1 : 0; i < min; i++) place = this.#before(item, place);
    return place;
  }

  #test(body: Tree, behind: boolean, negated: boolean, next: number): number {
    const looks = behind ? this.#looks.behind : this.#looks.ahead;
    let look = looks.get(body);
    if (!look) {
      looks.set(body, (look = { behind, start: this.#before(body, DONE) }));
      if (behind) this.lookbehinds.push(look);
    }
    return this.#add({ kind: 'test', look, negated, next });
  }

  #add(place: NfaPlace): number {
    // Weighted for its memory.
    this.#budget.spend(16);
    return this.places.push(place) - 1;
  }
}
