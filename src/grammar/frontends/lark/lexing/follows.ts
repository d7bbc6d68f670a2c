import { childrenOf, NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import { calleesOf, groupRules } from '../../../ir/rule-graph.ts';
import { Shortest } from '../../../ir/shortest.ts';
import { cached, isUse, type Effort, type Terminal, type Use } from './terminal.ts';

/** The uses that one parse offers next, by id and in order. One that it reaches in several ways is there twice. */
export type Offer = readonly number[];

/** Stands for the end of the output, and has the id 0. */
export const END: Use = {
  kind: 'reference',
  rule: { name: 'the end', role: 'token', body: NOTHING, lexed: NOTHING },
};

/** What a parse may offer after each use of a terminal, which depends on the rules that are open. */
export class Follows {
  readonly uses: Use[] = [END];
  readonly atStart: Offer;
  readonly #ids = new Map<Use, number>();
  readonly #firstUses = new Map<Terminal, number>();
  readonly #after = new Map<number, Set<Offer>>();
  readonly #offers = new Map<string, Offer>();
  readonly #firsts = new Map<Rule, Offer>();
  readonly #shortest = new Shortest(() => 1);
  readonly #effort: Effort;

  constructor(start: Rule, effort: Effort) {
    this.#effort = effort;
    this.#shortest.add([start]);
    const callees = (rule: Rule): Rule[] => calleesOf(rule.body).filter((callee) => !('role' in callee));
    for (const { rules, recursive } of groupRules([start], callees)) {
      const grows = (rule: Rule): boolean =>
        this.#firsts.get(rule) !== this.#firsts.set(rule, this.first(rule.body)).get(rule);
      while (rules.toReversed().filter(grows).length > 0 && recursive);
    }
    const end = this.#offer([0]);
    this.atStart = this.#before(start.body, end);
    this.#walkFrom(start, end);
  }

  after(use: number): Offer[] {
    return [...(this.#after.get(use) ?? [])];
  }

  /**
   * An offer's uses and its terminals, since different uses may offer the same one. A terminal is written as
   * `~id` of its first use, and `~0` says that there is some terminal.
   */
  withTerminals(offer: Offer): number[] {
    const idOf = (use: number): number => cached(this.#firstUses, this.uses[use].rule, () => use);
    return offer.flatMap((use) => (use === 0 ? [] : [use, ~idOf(use), ~0]));
  }

  mayBeEmpty(expression: Expression): boolean {
    return this.#shortest.of(expression) === 0;
  }

  #offer(ids: number[]): Offer {
    this.#effort.spend(1 + ids.length / 4);
    const kept = ids.sort((a, b) => a - b).filter((id, at) => id !== ids[at - 2]);
    return cached(this.#offers, kept.join(), () => kept);
  }

  #idOf(use: Use): number {
    return cached(this.#ids, use, () => this.uses.push(use) - 1);
  }

  first(expression: Expression): Offer {
    if (isUse(expression)) return this.#offer([this.#idOf(expression)]);
    if (expression.kind === 'reference') return this.#firsts.get(expression.rule) ?? [];
    const items = childrenOf(expression);
    const last = expression.kind === 'sequence' ? items.findIndex((item) => !this.mayBeEmpty(item)) : -1;
    return this.#offer((last < 0 ? items : items.slice(0, last + 1)).flatMap((item) => this.first(item)));
  }

  #before(expression: Expression, after: Offer): Offer {
    return this.#offer([...this.first(expression), ...(this.mayBeEmpty(expression) ? after : [])]);
  }

  #walkFrom(start: Rule, end: Offer): void {
    const seen = new Map<Rule, Set<Offer>>();
    const calls: [Rule, Offer][] = [[start, end]];
    const walk = (expression: Expression, after: Offer): void => {
      this.#effort.spend(1);
      if (isUse(expression)) cached(this.#after, this.#idOf(expression), () => new Set()).add(after);
      else if (expression.kind === 'reference') {
        const offers = cached(seen, expression.rule, () => new Set<Offer>());
        if (offers.size < offers.add(after).size) calls.push([expression.rule, after]);
      } else if (expression.kind === 'sequence')
        expression.items.reduceRight((rest, item) => (walk(item, rest), this.#before(item, rest)), after);
      else if (expression.kind === 'repeat') {
        const { item, min, max } = expression;
        // After the last round, after one that may be the last, and after one that may not.
        if (max < Infinity) walk(item, after);
        if (max > 1) walk(item, this.#offer([...this.first(item), ...after]));
        if (min > 1) walk(item, this.#before(item, after));
      } else for (const item of childrenOf(expression)) walk(item, after);
    };
    for (const [{ body }, after] of calls) walk(body, after);
  }
}
