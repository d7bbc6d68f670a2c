import { LLAMA_COUNT_LIMIT } from '../../frontends/gbnf/llama-counts.ts';
import type { Expression, Rule } from '../../ir/expression.ts';
import { rulesFrom } from '../../ir/rule-graph.ts';
import { rewriter, type Builder } from './builder.ts';

const BLOCK = 1000;

/** Writes the counts that llama.cpp would refuse or loosen in base 1000. Each length has one reading. */
export function splitLargeCounts(builder: Builder, root: Rule): void {
  const blocks = new Map<Expression, Expression>();
  const blockOf = (item: Expression): Expression => {
    const name = item.kind === 'reference' && item.rule.name ? `${item.rule.name}-x${BLOCK}` : '';
    if (!blocks.has(item)) blocks.set(item, builder.define(name, builder.repeat(item, BLOCK, BLOCK)));
    return blocks.get(item) as Expression;
  };

  const exactly = (item: Expression, count: number): Expression => {
    if (count < LLAMA_COUNT_LIMIT) return builder.repeat(item, count, count);
    return builder.sequence([
      exactly(blockOf(item), Math.floor(count / BLOCK)),
      exactly(item, count % BLOCK),
    ]);
  };

  const upTo = (item: Expression, count: number): Expression => {
    if (count < LLAMA_COUNT_LIMIT || count === Infinity) return builder.repeat(item, 0, count);
    // Of the count + 1 lengths, those in whole thousands come first, and then the rest.
    const [thousands, rest] = [Math.floor((count + 1) / BLOCK), (count + 1) % BLOCK];
    return builder.choice([
      builder.sequence([upTo(blockOf(item), thousands - 1), upTo(item, BLOCK - 1)]),
      builder.sequence([exactly(blockOf(item), thousands), upTo(item, rest - 1)]),
    ]);
  };

  const rewrite = rewriter(builder, (node) => {
    if (node.kind !== 'repeat' || (node.max < Infinity ? node.max : node.min) < LLAMA_COUNT_LIMIT)
      return node;
    // The builder would merge a count over a count back into one large one.
    const item = node.item.kind === 'repeat' ? builder.define('', node.item) : node.item;
    return builder.sequence([exactly(item, node.min), upTo(item, node.max - node.min)]);
  });
  for (const rule of rulesFrom(root)) rule.body = rewrite(rule.body);
}
