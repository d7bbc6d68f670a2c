import { TupleInterner } from '../../../automata/tuple-interner.ts';
import type { Budget } from './budget.ts';

/** Equal Boolean functions are the same number. */
export type BooleanFormula = number;
export const [FALSE, TRUE] = [0, 1];

interface Decision {
  variable: number;
  ifTrue: BooleanFormula;
  ifFalse: BooleanFormula;
  height: number;
}

/** Boolean formulas as ordered binary decision diagrams, with the largest variable on top. */
export class BooleanFormulas {
  readonly #budget: Budget;
  readonly #decisions: Decision[] = [];
  readonly #decisionKeys = new TupleInterner();
  readonly #questions = new TupleInterner();
  readonly #answers = new Map<number, BooleanFormula>();

  constructor(budget: Budget) {
    this.#budget = budget;
    for (const constant of [FALSE, TRUE]) {
      this.#decisionKeys.push(constant).intern();
      this.#decisions.push({ variable: -1, ifTrue: constant, ifFalse: constant, height: 0 });
    }
  }

  variable(variable: number): BooleanFormula {
    return this.#decide(variable, TRUE, FALSE);
  }

  /** "If `test` then `yes`, else `no`", from which every other connective follows. */
  choose(test: BooleanFormula, yes: BooleanFormula, no: BooleanFormula): BooleanFormula {
    if (test === TRUE || yes === no) return yes;
    if (test === FALSE) return no;
    if (yes === TRUE && no === FALSE) return test;
    this.#budget.spend(1);
    const question = this.#questions.push(test).push(yes).push(no).intern();
    let answer = this.#answers.get(question);
    if (answer !== undefined) return answer;
    const decisions = this.#decisions;
    const top = Math.max(decisions[test].variable, decisions[yes].variable, decisions[no].variable);
    answer = this.#decide(
      top,
      this.choose(this.#given(test, top, true), this.#given(yes, top, true), this.#given(no, top, true)),
      this.choose(this.#given(test, top, false), this.#given(yes, top, false), this.#given(no, top, false)),
    );
    this.#answers.set(question, answer);
    return answer;
  }

  /** Replaces every variable at once. `results` remembers the work done with one `valueOf`. */
  substitute(
    formula: BooleanFormula,
    valueOf: (variable: number) => BooleanFormula,
    results: Map<BooleanFormula, BooleanFormula>,
  ): BooleanFormula {
    if (formula <= TRUE) return formula;
    let result = results.get(formula);
    if (result !== undefined) return result;
    this.#budget.spend(1);
    const { variable, ifTrue, ifFalse } = this.#decisions[formula];
    const value = valueOf(variable);
    const yes = value === FALSE ? FALSE : this.substitute(ifTrue, valueOf, results);
    const no = value === TRUE ? FALSE : this.substitute(ifFalse, valueOf, results);
    results.set(formula, (result = this.choose(value, yes, no)));
    return result;
  }

  holdsWhenAllFalse(formula: BooleanFormula): boolean {
    while (formula > TRUE) formula = this.#decisions[formula].ifFalse;
    return formula === TRUE;
  }

  #given(formula: BooleanFormula, top: number, value: boolean): BooleanFormula {
    const { variable, ifTrue, ifFalse } = this.#decisions[formula];
    return variable !== top ? formula : value ? ifTrue : ifFalse;
  }

  #decide(variable: number, ifTrue: BooleanFormula, ifFalse: BooleanFormula): BooleanFormula {
    if (ifTrue === ifFalse) return ifTrue;
    const formula = this.#decisionKeys.push(variable).push(ifTrue).push(ifFalse).intern();
    if (formula === this.#decisions.length) {
      const height = 1 + Math.max(this.#decisions[ifTrue].height, this.#decisions[ifFalse].height);
      this.#budget.check('open alternatives', height);
      this.#budget.spend(4);
      this.#decisions.push({ variable, ifTrue, ifFalse, height });
    }
    return formula;
  }
}
