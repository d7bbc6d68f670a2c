import type { Rule, Span } from '../../ir/expression.ts';
import { calleesOf, nodesOf } from '../../ir/rule-graph.ts';
import { Shortest } from '../../ir/shortest.ts';
import type { Findings } from './findings.ts';
import { nearestName } from '../nearest-name.ts';
import type { Definition } from './parser.ts';

/** Comparing each undefined name with each defined one is quadratic, so only the first get a suggestion. */
const MOST_SUGGESTIONS = 50;
const MOST_COMPARISONS = 200_000;

/** Gives each rule the body of its last definition, and returns where that one names it. */
export function defineRules(definitions: Definition[], findings: Findings): Map<Rule, Span> {
  const defined = new Map<Rule, Span>();
  for (const { rule, body, span } of definitions) {
    if (defined.has(rule)) findings.add('rule_duplicate', span, rule.name);
    defined.set(rule, span);
    rule.body = body;
  }
  return defined;
}

function checkReferences(defined: Map<Rule, Span>, unreadNames: Set<string>, findings: Findings): void {
  const names = Array.from(defined.keys(), ({ name }) => name);
  const suggestions = new Map<Rule, string | undefined>();
  for (const { body } of defined.keys()) {
    for (const node of nodesOf(body)) {
      if (node.kind !== 'reference' || defined.has(node.rule)) continue;
      const { rule } = node;
      if (!suggestions.has(rule)) {
        const suggest =
          suggestions.size < MOST_SUGGESTIONS && suggestions.size * names.length < MOST_COMPARISONS;
        suggestions.set(rule, suggest ? nearestName(rule.name, names) : undefined);
        // Its users must not be reported as dead on top of this.
        rule.body = { kind: 'literal', text: rule.name };
      }
      if (!unreadNames.has(rule.name))
        findings.add('rule_undefined', node.span as Span, rule.name, suggestions.get(rule));
    }
  }
}

/** Reports the faults that lie between rules, and returns the start rule if there is one. */
export function checkRules(
  defined: Map<Rule, Span>,
  rootName: string,
  unreadNames: Set<string>,
  findings: Findings,
): Rule | undefined {
  checkReferences(defined, unreadNames, findings);
  const rules = [...defined.keys()];
  const root = rules.find(({ name }) => name === rootName);
  if (!root && !unreadNames.has(rootName)) {
    const likeliest = rules.find(({ name }) => name.toLowerCase() === rootName.toLowerCase()) ?? rules[0];
    findings.add('root_missing', defined.get(likeliest) ?? { from: 0, to: 0 }, rootName, likeliest?.name);
  }

  const reached = new Set(rules.filter((rule) => !root || rule === root || unreadNames.has(rule.name)));
  for (const rule of reached) for (const callee of calleesOf(rule.body)) reached.add(callee);
  const shortest = new Shortest(() => 1);
  shortest.add(rules);
  for (const [rule, span] of defined) {
    if (!reached.has(rule)) findings.add('rule_unused', span, rule.name, rootName);
    if (shortest.ofRule(rule) < Infinity) continue;
    findings.add(rule === root ? 'root_matches_nothing' : 'rule_never_finishes', span, rule.name);
  }
  return root;
}
