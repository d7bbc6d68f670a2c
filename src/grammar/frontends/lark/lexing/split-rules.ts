import { NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import type { Follows } from './follows.ts';
import { cached, isUse, type Effort, type Terminal } from './terminal.ts';

/**
 * The same language, with a copy of each rule for each choice of `rivals` that may follow it. In SQL, "OR" then
 * knows whether "ORDER" is offered beside it, as it is outside parentheses and not inside.
 */
export function splitRules(start: Rule, follows: Follows, rivals: Terminal[], effort: Effort): Rule {
  const copies = new Map<Rule, Map<bigint, Rule>>();
  const unwritten: [original: Rule, copy: Rule, after: bigint][] = [];
  const bitOf = new Map(rivals.map((rival, place) => [rival, 1n << BigInt(place)]));
  const copyOf = (rule: Rule, after: bigint): Rule =>
    cached(
      cached(copies, rule, () => new Map<bigint, Rule>()),
      after,
      () => {
        const made = { name: rule.name, body: NOTHING };
        unwritten.push([rule, made, after]);
        return made;
      },
    );
  const before = (node: Expression, after: bigint): bigint => {
    const bits = follows.first(node).reduce((sum, id) => sum | (bitOf.get(follows.uses[id].rule) ?? 0n), 0n);
    return follows.mayBeEmpty(node) ? bits | after : bits;
  };

  const copy = (node: Expression, after: bigint): Expression => {
    effort.spend(10);
    switch (node.kind) {
      case 'reference':
        return { ...node, rule: isUse(node) ? node.rule : copyOf(node.rule, after) };
      case 'choice':
        return { ...node, items: node.items.map((item) => copy(item, after)) };
      case 'repeat':
        return { ...node, item: copy(node.item, node.max > 1 ? before(node.item, 0n) | after : after) };
      case 'sequence': {
        const items: Expression[] = [];
        node.items.reduceRight((rest, item) => (items.push(copy(item, rest)), before(item, rest)), after);
        return { ...node, items: items.reverse() };
      }
      default:
        return node;
    }
  };

  const root = copyOf(start, 0n);
  for (const [{ body }, rule, after] of unwritten) rule.body = copy(body, after);
  return root;
}
