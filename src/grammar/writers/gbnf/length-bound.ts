import { EMPTY, NOTHING, type Expression } from '../../ir/expression.ts';
import type { Builder } from './builder.ts';

/**
 * The texts of an expression that have `min` to `max` characters, if changing its counts can say so.
 * That spares an automaton with a state for each length.
 */
export function withinLength(
  builder: Builder,
  whole: Expression,
  min: number,
  max: number,
): Expression | undefined {
  const known = new Map<string, Expression | undefined>();
  const isFixed = (node: Expression): boolean =>
    builder.factsOf(node).shortest === builder.factsOf(node).longest;

  /** `used` characters lie outside the node. */
  const bound = (node: Expression, used: number): Expression | undefined => {
    const { id, shortest, longest } = builder.factsOf(node);
    if (used + shortest >= min && used + longest <= max) return node;
    if (used + longest < min || used + shortest > max) return NOTHING;
    const key = `${id},${used}`;
    if (!known.has(key)) known.set(key, narrow(node, used));
    return known.get(key);
  };

  const boundEach = (options: readonly Expression[], used: number): Expression | undefined => {
    const bounded: Expression[] = [];
    for (const option of options) {
      const result = bound(option, used);
      if (!result) return undefined;
      bounded.push(result);
    }
    return builder.choice(bounded);
  };

  const narrow = (node: Expression, used: number): Expression | undefined => {
    if (node.kind === 'choice') return boundEach(node.items, used);
    if (node.kind === 'repeat') {
      if (!isFixed(node.item)) return node.max === 1 ? boundEach([EMPTY, node.item], used) : undefined;
      const width = builder.factsOf(node.item).shortest;
      const fewest = Math.max(node.min, Math.ceil((min - used) / width));
      return builder.repeat(node.item, fewest, Math.min(node.max, Math.floor((max - used) / width)));
    }
    if (node.kind !== 'sequence') return undefined;
    const [flexible, another] = node.items.filter((item) => !isFixed(item));
    if (!flexible || another) return undefined;
    const result = bound(
      flexible,
      used + builder.factsOf(node).shortest - builder.factsOf(flexible).shortest,
    );
    return result && builder.map(node, (item) => (item === flexible ? result : item));
  };

  return bound(whole, 0);
}
