import { EMPTY, NOTHING, type Expression, type Rule } from '../../ir/expression.ts';
import { calleesOf, groupRules, nodesOf, rulesFrom } from '../../ir/rule-graph.ts';
import { rewriter, type Builder } from './builder.ts';

/** Removes the rules that match only the empty text, so that what `NonEmpty` makes is never dead. */
export function dropHollowRules(builder: Builder, root: Rule): void {
  const solid = new Set<Rule>();
  const isSolid = (node: Expression): boolean =>
    !builder.isNullable(node) || (node.kind === 'reference' && solid.has(node.rule));
  for (const { rules } of groupRules([root], ({ body }) => calleesOf(body))) {
    if (rules.some(({ body }) => [...nodesOf(body)].some(isSolid))) rules.forEach((rule) => solid.add(rule));
  }
  const hollow = new Set([...rulesFrom(root)].filter((rule) => !solid.has(rule)));
  const rewrite = rewriter(builder, (node) =>
    node.kind === 'reference' && hollow.has(node.rule) ? EMPTY : node,
  );
  if (hollow.size > 0) for (const rule of rulesFrom(root)) rule.body = rewrite(rule.body);
}

/** Takes the empty text out of expressions. A rule that allows it gets a twin that does not. */
export class NonEmpty {
  readonly #builder: Builder;
  readonly #known = new Map<Expression, Expression>();
  readonly #twins = new Map<Rule, Rule>();
  readonly #originals = new Map<Rule, Rule>();

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  of(node: Expression): Expression {
    if (!this.#builder.isNullable(node)) return node;
    let result = this.#known.get(node);
    if (!result) this.#known.set(node, (result = this.#derive(node)));
    return result;
  }

  /** The rule itself if it is never empty. A new twin has no body until it is given one, or `complete`d. */
  twinOf(rule: Rule): Rule {
    if (!this.#builder.isNullable(this.#builder.reference(rule))) return rule;
    let twin = this.#twins.get(rule);
    if (!twin) {
      twin = this.#builder.declare(rule.name && `${rule.name}-nonempty`, false);
      this.#twins.set(rule, twin);
      this.#originals.set(twin, rule);
    }
    return twin;
  }

  complete(rule: Rule): void {
    const original = this.#originals.get(rule);
    if (original && rule.body === NOTHING) rule.body = this.of(original.body);
  }

  #derive(node: Expression): Expression {
    const builder = this.#builder;
    switch (node.kind) {
      case 'reference':
        return builder.reference(this.twinOf(node.rule));
      case 'choice':
        return builder.map(node, (option) => this.of(option));
      case 'repeat':
        return builder.repeat(this.of(node.item), 1, node.max);
      case 'sequence':
        return this.#ofSequence(node.items);
      default:
        return NOTHING;
    }
  }

  /** Every item is nullable. Halving keeps the result near the size of the sequence, not its square. */
  #ofSequence(items: readonly Expression[]): Expression {
    if (items.length === 1) return this.of(items[0]);
    const builder = this.#builder;
    const [front, back] = [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
    return builder.choice([
      builder.sequence([this.#ofSequence(front), builder.sequence(back)]),
      this.#ofSequence(back),
    ]);
  }
}

/** llama.cpp refuses some loops over an item that may be empty, and follows the others in many ways at once. */
export function removeEmptyLoops(builder: Builder, nonEmpty: NonEmpty, root: Rule): void {
  const rewrite = rewriter(builder, (node) =>
    node.kind === 'repeat' && builder.isNullable(node.item)
      ? builder.repeat(nonEmpty.of(node.item), 0, node.max)
      : node,
  );
  for (const rule of rulesFrom(root)) {
    nonEmpty.complete(rule);
    rule.body = rewrite(rule.body);
  }
}
