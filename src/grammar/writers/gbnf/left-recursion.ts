import { childrenOf, EMPTY, NOTHING, type Expression, type Rule } from '../../ir/expression.ts';
import { groupRules, rulesFrom } from '../../ir/rule-graph.ts';
import type { Builder } from './builder.ts';
import type { NonEmpty } from './non-empty.ts';

/** Stands for the texts that start with no rule of the group. */
const OUTSIDE = Symbol('outside');

/** The non-empty texts of an expression: for each rule that may come first, what follows it. */
type Starts = Map<Rule | typeof OUTSIDE, Expression>;

/** Turns left recursion into loops, whether it is direct, indirect or behind items that may be empty. */
export function removeLeftRecursion(builder: Builder, nonEmpty: NonEmpty, root: Rule): void {
  const leadingRules = ({ body }: Rule): Rule[] => {
    const nodes = new Set([body]);
    for (const node of nodes) for (const child of leadingChildren(builder, node)) nodes.add(child);
    return [...nodes].flatMap((node) => (node.kind === 'reference' ? [node.rule] : []));
  };
  for (const { rules, recursive } of groupRules(rulesFrom(root), leadingRules)) {
    if (recursive) new Group(builder, nonEmpty, rules).solve();
  }
}

function leadingChildren(builder: Builder, node: Expression): readonly Expression[] {
  const children = childrenOf(node);
  const last = node.kind === 'sequence' ? children.findIndex((item) => !builder.isNullable(item)) : -1;
  return last < 0 ? children : children.slice(0, last + 1);
}

/** Rules that start with each other are linear equations, and `a ::= a x | b` has the solution `b x*`. */
class Group {
  readonly #builder: Builder;
  readonly #nonEmpty: NonEmpty;
  readonly #rules: Set<Rule>;
  readonly #starts = new Map<Expression, Starts>();

  constructor(builder: Builder, nonEmpty: NonEmpty, rules: Rule[]) {
    this.#builder = builder;
    this.#nonEmpty = nonEmpty;
    this.#rules = new Set(rules.toReversed());
  }

  /** Afterwards each rule starts only with rules that were solved after it. */
  solve(): void {
    const builder = this.#builder;
    const equations = new Map(Array.from(this.#rules, (rule) => [rule, this.#startsOf(rule.body)]));
    for (const [rule, equation] of equations) {
      equations.delete(rule);
      const loop = builder.repeat(equation.get(rule) ?? NOTHING, 0, Infinity);
      const seeds = without(equation, rule);
      this.#define(rule, builder.sequence([this.#write(seeds), loop]));
      builder.spend(equations.size >> 4);
      for (const [other, starts] of equations) {
        const rest = starts.get(rule);
        if (!rest) continue;
        const substituted = this.#followedBy(seeds, builder.sequence([loop, rest]));
        equations.set(other, this.#unite([without(starts, rule), substituted]));
      }
    }
  }

  #define(rule: Rule, nonEmptyBody: Expression): void {
    const twin = this.#nonEmpty.twinOf(rule);
    twin.body = nonEmptyBody;
    if (twin !== rule) rule.body = this.#builder.repeat(this.#builder.reference(twin), 0, 1);
  }

  #write(starts: Starts): Expression {
    const builder = this.#builder;
    return builder.choice(
      Array.from(starts, ([first, rest]) =>
        first === OUTSIDE ? rest : builder.sequence([builder.reference(this.#nonEmpty.twinOf(first)), rest]),
      ),
    );
  }

  #startsOf(node: Expression): Starts {
    let starts = this.#starts.get(node);
    if (!starts) this.#starts.set(node, (starts = this.#split(node)));
    return starts;
  }

  #split(node: Expression): Starts {
    const builder = this.#builder;
    if (node.kind === 'reference' && this.#rules.has(node.rule)) return new Map([[node.rule, EMPTY]]);
    const parts = leadingChildren(builder, node).map((child) => this.#startsOf(child));
    if (parts.every((starts) => starts.size === Number(starts.has(OUTSIDE)))) {
      return new Map([[OUTSIDE, this.#nonEmpty.of(node)]]);
    }
    const restAfter = (index: number): Expression => {
      if (node.kind === 'repeat') return builder.repeat(node.item, Math.max(node.min - 1, 0), node.max - 1);
      return node.kind === 'sequence' ? builder.sequence(node.items.slice(index + 1)) : EMPTY;
    };
    return this.#unite(parts.map((starts, index) => this.#followedBy(starts, restAfter(index))));
  }

  #followedBy(starts: Starts, tail: Expression): Starts {
    return new Map(Array.from(starts, ([first, rest]) => [first, this.#builder.sequence([rest, tail])]));
  }

  #unite(all: Starts[]): Starts {
    const options = new Map<Rule | typeof OUTSIDE, Expression[]>();
    for (const starts of all) {
      this.#builder.spend(starts.size);
      for (const [first, rest] of starts) {
        if (options.get(first)?.push(rest) === undefined) options.set(first, [rest]);
      }
    }
    return new Map(Array.from(options, ([first, rests]) => [first, this.#builder.choice(rests)]));
  }
}

function without(starts: Starts, rule: Rule): Starts {
  return new Map([...starts].filter(([first]) => first !== rule));
}
