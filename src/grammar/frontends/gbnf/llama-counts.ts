import { childrenOf, type Expression, type Repeat, type Rule, type Span } from '../../ir/expression.ts';
import type { Findings } from './findings.ts';
import type { Definition } from './parser.ts';

export const LLAMA_COUNT_LIMIT = 2000;

/** Whether llama.cpp's parser keeps no element for an item. */
export function isBlank(item: Expression): boolean {
  if (item.kind === 'repeat') return item.max === 0 || isBlank(item.item);
  return item.kind === 'literal' && item.text === '';
}

/**
 * Notes the repetitions that llama.cpp refuses or loosens. It unrolls each into helper rules, and
 * weighs a group by the names and helpers that first appear in it.
 */
export function checkLlamaCounts(definitions: Definition[], source: string, findings: Findings): void {
  const named = new Set<Rule>();
  let helpers = 0;

  const weighRepeat = ({ item, min, max, span }: Repeat): number => {
    const weight = weigh(item);
    const operator = { from: (item.span as Span).to, to: (span as Span).to };
    const text = source.slice(operator.from, operator.to).trim();
    const bounded = max <= LLAMA_COUNT_LIMIT;
    const unrolled = weight * ((bounded && max) || min || 1);
    helpers += bounded ? max - min : 1;
    if (isBlank(item)) findings.add('llama_repeated_empty', operator, text);
    else if (unrolled >= LLAMA_COUNT_LIMIT) findings.add('llama_count', operator, text);
    else if (!bounded && max < Infinity) findings.add('llama_count_dropped', operator, text);
    return unrolled;
  };

  const weigh = (expression: Expression): number => {
    if (expression.kind === 'repeat') return weighRepeat(expression);
    if (expression.kind === 'reference') named.add(expression.rule);
    const before = named.size + helpers;
    childrenOf(expression).forEach(weigh);
    return expression.kind === 'choice' ? named.size + ++helpers - before : 1;
  };

  for (const { rule, body } of definitions) {
    named.add(rule);
    childrenOf(body).forEach(weigh);
  }
}
