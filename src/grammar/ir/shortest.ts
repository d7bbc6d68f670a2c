import type {
  Complement,
  Expression,
  Intersection,
  StateMachine,
  Rule,
  TokenReference,
} from './expression.ts';
import { calleesOf, groupRules } from './rule-graph.ts';

/** The nodes whose length takes a vocabulary or an automaton to tell. */
export type Opaque = TokenReference | Intersection | Complement | StateMachine;

/** Keeps rules that double in length apart from those that never finish. */
const LONGEST = Number.MAX_SAFE_INTEGER;

/** The length of each expression's shortest text: 0 if it may be empty, Infinity if it matches nothing. */
export class Shortest {
  /** The reachable rules that lead back to themselves. */
  readonly recursive = new Set<Rule>();
  readonly #ofRule = new Map<Rule, number>();
  readonly #settled = new Map<Expression, number>();
  readonly #measure: (opaque: Opaque) => number;

  constructor(measure: (opaque: Opaque) => number) {
    this.#measure = measure;
  }

  /** Measures the rules that `starts` reach, as asking for the length of one does too. */
  add(starts: readonly Rule[]): void {
    const isNew = (rule: Rule): boolean => !this.#ofRule.has(rule);
    if (!starts.some(isNew)) return;
    const callees = new Map<Rule, Rule[]>();
    const groups = groupRules(starts.filter(isNew), (rule) => {
      const found = calleesOf(rule.body).filter(isNew);
      callees.set(rule, found);
      return found;
    });
    for (const { rules, recursive } of groups) {
      if (recursive) this.#solve(rules, callees);
      else this.#ofRule.set(rules[0], this.of(rules[0].body));
    }
  }

  /** How many rules and nodes it has measured. */
  get size(): number {
    return this.#ofRule.size + this.#settled.size;
  }

  ofRule(rule: Rule): number {
    if (!this.#ofRule.has(rule)) this.add([rule]);
    return this.#ofRule.get(rule) as number;
  }

  of(expression: Expression): number {
    return this.#length(expression, this.#settled);
  }

  /** Lowers the lengths of mutually recursive rules until none changes. */
  #solve(rules: Rule[], callees: ReadonlyMap<Rule, Rule[]>): void {
    const callers = new Map<Rule, Rule[]>(rules.map((rule) => [rule, []]));
    for (const rule of rules) {
      this.recursive.add(rule);
      this.#ofRule.set(rule, Infinity);
      for (const callee of callees.get(rule) ?? []) callers.get(callee)?.push(rule);
    }
    const stale = new Set(rules);
    for (const rule of stale) {
      stale.delete(rule);
      const length = this.#length(rule.body, new Map());
      if (length >= this.ofRule(rule)) continue;
      this.#ofRule.set(rule, length);
      for (const caller of callers.get(rule) ?? []) stale.add(caller);
    }
  }

  #length(expression: Expression, memo: Map<Expression, number>): number {
    if (expression.kind === 'literal') return expression.text.length;
    if (expression.kind === 'chars') return expression.set.length > 0 ? 1 : Infinity;
    if (expression.kind === 'reference') return this.ofRule(expression.rule);
    let length = memo.get(expression);
    if (length !== undefined) return length;
    switch (expression.kind) {
      case 'sequence':
        length = 0;
        for (const item of expression.items) length += this.#length(item, memo);
        break;
      case 'choice':
        length = Infinity;
        for (const item of expression.items) length = Math.min(length, this.#length(item, memo));
        break;
      case 'repeat':
        length = expression.min === 0 ? 0 : expression.min * this.#length(expression.item, memo);
        break;
      case 'quoted':
        length = 2 + this.#length(expression.item, memo);
        break;
      case 'distinct':
      case 'scope':
        length = this.#length(expression.item, memo);
        break;
      case 'deferred':
        length = this.#length(expression.standIn, memo);
        break;
      default:
        length = this.#measure(expression);
    }
    if (length < Infinity) length = Math.min(length, LONGEST);
    memo.set(expression, length);
    return length;
  }
}
