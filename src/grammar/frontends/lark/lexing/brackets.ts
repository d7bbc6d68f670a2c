import { NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import type { Lexer } from './lexer.ts';
import { cached, isUse, type Terminal, type Use } from './terminal.ts';

/** How many more brackets a terminal opens than it closes. */
function opened({ body, role }: Terminal): number {
  const text = role === 'greedy' && body.kind === 'literal' ? body.text : '';
  return text.split(/[([{]/).length - text.split(/[)\]}]/).length;
}

/**
 * The same language, with each rule copied for inside brackets, and the uses that lie inside. All parses of one text
 * are inside or outside together, which rules many of them out. Undefined unless every rule balances its brackets.
 */
export function splitByBrackets(start: Rule, lexer: Lexer): { start: Rule; inside: Set<Use> } | undefined {
  const copies = [new Map<Rule, Rule>(), new Map<Rule, Rule>()];
  const unwritten: [original: Rule, copy: Rule, depth: number][] = [];
  const inside = new Set<Use>();
  const copyOf = (rule: Rule, outerDepth: number): Rule =>
    cached(copies[outerDepth], rule, () => {
      const made = { name: rule.name, body: NOTHING };
      unwritten.push([rule, made, outerDepth]);
      return made;
    });

  const root = copyOf(start, 0);
  for (const [{ body }, rule, outerDepth] of unwritten) {
    /** Within the rule. NaN once it depends on the way taken. */
    let depth = 0;
    const copy = (node: Expression): Expression => {
      const before = depth;
      if (isUse(node)) {
        const use = { ...node };
        const change = opened(use.rule);
        if (outerDepth + depth > 0) inside.add(use);
        const alike = change === 0 ? [] : lexer.endingsOf(use.rule).flatMap(({ matched }) => matched);
        depth =
          depth + change >= 0 && alike.every((other) => opened(other) === change) ? depth + change : NaN;
        return use;
      }
      if (node.kind === 'reference')
        return { ...node, rule: copyOf(node.rule, Number(outerDepth + depth > 0)) };
      if (node.kind === 'sequence') return { ...node, items: node.items.map(copy) };
      if (node.kind === 'repeat') {
        const item = copy(node.item);
        if (depth !== before) depth = NaN;
        return { ...node, item };
      }
      if (node.kind !== 'choice') return node;
      const depths = new Set<number>();
      const items = node.items.map((option) => {
        depth = before;
        const copied = copy(option);
        depths.add(depth);
        return copied;
      });
      if (depths.size > 1) depth = NaN;
      return { ...node, items };
    };
    rule.body = copy(body);
    if (depth !== 0) return undefined;
  }
  return { start: root, inside };
}
