import { childrenOf, type Expression, type Rule, type Span } from '../../ir/expression.ts';
import { groupRules, nodesOf } from '../../ir/rule-graph.ts';
import type { Findings } from './findings.ts';
import { isBlank, LLAMA_COUNT_LIMIT } from './llama-counts.ts';

function hasEmptyAlternative(choice: Expression): boolean {
  return choice.kind === 'choice' && choice.items.some((option) => childrenOf(option).every(isBlank));
}

/** llama.cpp looks past a leading item only when it is written with an empty alternative. */
function looksPast(item: Expression): boolean {
  if (item.kind === 'repeat') return item.min === 0 || looksPast(item.item);
  return isBlank(item) || hasEmptyAlternative(item.kind === 'reference' ? item.rule.body : item);
}

function leadingRules(expression: Expression): Rule[] {
  if (expression.kind === 'reference') return [expression.rule];
  if (isBlank(expression)) return [];
  const items = childrenOf(expression);
  const stop = expression.kind === 'sequence' ? items.findIndex((item) => !looksPast(item)) : -1;
  return (stop < 0 ? items : items.slice(0, stop + 1)).flatMap(leadingRules);
}

/** Notes what llama.cpp refuses as left recursion. */
export function checkLlamaRecursion(defined: Map<Rule, Span>, findings: Findings): void {
  for (const { rules, recursive } of groupRules(defined.keys(), (rule) => leadingRules(rule.body))) {
    if (!recursive) continue;
    for (const rule of rules) findings.add('llama_left_recursion', defined.get(rule) as Span, rule.name);
  }
  for (const { body } of defined.keys()) {
    for (const node of nodesOf(body)) {
      if (node.kind === 'repeat' && node.max > LLAMA_COUNT_LIMIT && !isBlank(node) && looksPast(node.item)) {
        findings.add('llama_endless_empty', node.span as Span);
      }
    }
  }
}
