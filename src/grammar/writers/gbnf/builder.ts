import { codePointsOf, type CharSet } from '../../ir/char-set.ts';
import { EMPTY, NOTHING, type Expression, type Rule, type TokenReference } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';

/** Expressions this deep become rules, so that every later pass may recurse over a body. */
const DEEPEST = 40;
/** A new expression is printed and passed over many times. */
const STEPS_PER_NODE = 6;
const STEPS_PER_RULE = 20;

interface Facts {
  id: number;
  depth: number;
  /** Bounds on the length in characters. `shortest` is 0 exactly when the text may be empty. */
  shortest: number;
  longest: number;
}

type Measures = Omit<Facts, 'id'>;

/**
 * Makes the expressions that GBNF has a syntax for. Those of equal structure are one object, which is
 * how shared parts are found. Only `NOTHING` is dead, and no other expression holds it.
 */
export class Builder {
  readonly #interned = new Map<string, Expression>();
  readonly #facts = new Map<Expression, Facts>([
    [NOTHING, { id: 0, depth: 0, shortest: Infinity, longest: 0 }],
    [EMPTY, { id: 1, depth: 0, shortest: 0, longest: 0 }],
  ]);
  readonly #references = new Map<Rule, Expression>();
  readonly #wrappers = new Map<Expression, Expression>();
  #steps = 0;

  factsOf(node: Expression): Facts {
    return this.#facts.get(node) as Facts;
  }

  isNullable(node: Expression): boolean {
    return this.factsOf(node).shortest === 0;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > WRITER_LIMITS.exportSteps) throw writerError('limit_export_steps');
  }

  /** A rule whose body comes later. One with no name is named after its first user. */
  declare(name: string, nullable: boolean): Rule {
    this.spend(STEPS_PER_RULE);
    return this.#register({ name, body: NOTHING }, { shortest: Number(!nullable), longest: Infinity });
  }

  reference(rule: Rule): Expression {
    return this.#references.get(rule) as Expression;
  }

  /** A reference to a new rule. */
  define(name: string, body: Expression): Expression {
    return this.reference(this.#register({ name, body }, this.factsOf(body)));
  }

  literal(text: string): Expression {
    const codePoints = codePointsOf(text);
    const { length } = codePoints;
    if (length < 2) return length === 0 ? EMPTY : this.chars([codePoints[0], codePoints[0]]);
    return this.#intern(
      `"${text}`,
      { kind: 'literal', text },
      { depth: 0, shortest: length, longest: length },
    );
  }

  chars(set: CharSet): Expression {
    if (set.length === 0) return NOTHING;
    return this.#intern(`[${set.join()}`, { kind: 'chars', set }, { depth: 0, shortest: 1, longest: 1 });
  }

  token(node: TokenReference): Expression {
    return this.#intern(`<${node.negated}${node.token}`, node, { depth: 0, shortest: 1, longest: Infinity });
  }

  sequence(parts: readonly Expression[]): Expression {
    const items = parts.filter((part) => part !== EMPTY);
    if (items.includes(NOTHING)) return NOTHING;
    if (items.length < 2) return items[0] ?? EMPTY;
    const add = (a: number, b: number): number => a + b;
    return this.#combine('sequence', items, add, add);
  }

  choice(options: readonly Expression[]): Expression {
    const items = [...new Set(options)].filter((option) => option !== NOTHING && option !== EMPTY);
    const choice =
      items.length < 2 ? (items[0] ?? NOTHING) : this.#combine('choice', items, Math.min, Math.max);
    return options.includes(EMPTY) ? this.repeat(choice, 0, 1) : choice;
  }

  repeat(child: Expression, min: number, max: number): Expression {
    const item = this.#shallow(child);
    if (min > max || (item === NOTHING && min > 0)) return NOTHING;
    if (max === 0 || item === EMPTY || item === NOTHING) return EMPTY;
    const { id, depth, shortest, longest } = this.factsOf(item);
    if (max === 1 && (min === 1 || shortest === 0)) return item;
    // These skip no count, and as two loops they would be ambiguous.
    if (item.kind === 'repeat' && item.min <= 1) {
      const most = max * item.max;
      if (most === Infinity || most <= LIMITS.count) return this.repeat(item.item, min * item.min, most);
    }
    const measures = { depth: depth + 1, shortest: min * shortest, longest: max * (longest || 1) };
    return this.#intern(`{${id},${min},${max}`, { kind: 'repeat', item, min, max }, measures);
  }

  /** The same expression over other children. */
  map(node: Expression, change: (child: Expression) => Expression): Expression {
    if (node.kind === 'repeat') return this.repeat(change(node.item), node.min, node.max);
    if (node.kind !== 'sequence' && node.kind !== 'choice') return node;
    const items = node.items.map(change);
    const isSame = this.#facts.has(node) && items.every((item, index) => item === node.items[index]);
    return isSame ? node : this[node.kind](items);
  }

  #combine(
    kind: 'sequence' | 'choice',
    children: Expression[],
    joinShortest: (a: number, b: number) => number,
    joinLongest: (a: number, b: number) => number,
  ): Expression {
    this.spend(children.length);
    const items = children.map((child) => this.#shallow(child));
    let { depth, shortest, longest } = this.factsOf(items[0]);
    for (const item of items.slice(1)) {
      const facts = this.factsOf(item);
      depth = Math.max(depth, facts.depth);
      shortest = joinShortest(shortest, facts.shortest);
      longest = joinLongest(longest, facts.longest);
    }
    const key = kind + items.map((item) => this.factsOf(item).id).join();
    return this.#intern(key, { kind, items }, { depth: depth + 1, shortest, longest });
  }

  #intern(key: string, node: Expression, measures: Measures): Expression {
    this.spend(1);
    let interned = this.#interned.get(key);
    if (!interned) {
      this.spend(STEPS_PER_NODE);
      this.#record(node, measures);
      this.#interned.set(key, (interned = node));
    }
    return interned;
  }

  /** What a new expression holds in place of `child`. */
  #shallow(child: Expression): Expression {
    if (this.factsOf(child).depth < DEEPEST) return child;
    let reference = this.#wrappers.get(child);
    if (!reference) this.#wrappers.set(child, (reference = this.define('', child)));
    return reference;
  }

  #register(rule: Rule, { shortest, longest }: Omit<Measures, 'depth'>): Rule {
    const reference: Expression = { kind: 'reference', rule };
    this.#record(reference, { depth: 0, shortest, longest });
    this.#references.set(rule, reference);
    return rule;
  }

  #record(node: Expression, { depth, shortest, longest }: Measures): void {
    // Lengths that double from rule to rule must not reach Infinity, which means dead.
    const bounded = Math.min(shortest, Number.MAX_SAFE_INTEGER);
    this.#facts.set(node, { id: this.#facts.size, depth, shortest: bounded, longest });
  }
}

/** A function that applies `change` to every node of an expression, children first and once each. */
export function rewriter(
  builder: Builder,
  change: (node: Expression) => Expression,
): (node: Expression) => Expression {
  const rewritten = new Map<Expression, Expression>();
  return function rewrite(node) {
    let result = rewritten.get(node);
    if (!result) rewritten.set(node, (result = change(builder.map(node, rewrite))));
    return result;
  };
}
