import { distance } from 'fastest-levenshtein';
import type { Rule, Span } from '../../ir/expression.ts';
import { calleesOf, nodesOf } from '../../ir/rule-graph.ts';
import { Shortest } from '../../ir/shortest.ts';
import type { Findings } from './findings.ts';
import type { Definition } from './parser.ts';

/** Comparing each undefined name with each defined one is quadratic, so only the first get a suggestion. */
const MOST_SUGGESTIONS = 50;
const LONGEST_COMPARED = 100;

function nearestName(name: string, rules: Iterable<Rule>): string | undefined {
  if (name.length > LONGEST_COMPARED) return undefined;
  let nearest: string | undefined;
  let least = Math.max(3, name.length / 2 + 1);
  for (const rule of rules) {
    let edits = distance(name.toLowerCase(), rule.name.toLowerCase());
    // Letters that are only left out, as in an abbreviation, count for less than letters that differ.
    if (edits === Math.abs(name.length - rule.name.length)) edits *= 0.7;
    if (edits < least && edits < Math.max(name.length, rule.name.length))
      [nearest, least] = [rule.name, edits];
  }
  return nearest;
}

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

function checkReferences(defined: Map<Rule, Span>, findings: Findings): void {
  const suggestions = new Map<Rule, string | undefined>();
  for (const { body } of defined.keys()) {
    for (const node of nodesOf(body)) {
      if (node.kind !== 'reference' || defined.has(node.rule)) continue;
      const { rule } = node;
      if (!suggestions.has(rule)) {
        const suggest = suggestions.size < MOST_SUGGESTIONS;
        suggestions.set(rule, suggest ? nearestName(rule.name, defined.keys()) : undefined);
        // Its users must not be reported as dead on top of this.
        rule.body = { kind: 'literal', text: rule.name };
      }
      findings.add('rule_undefined', node.span as Span, rule.name, suggestions.get(rule));
    }
  }
}

/** Reports the faults that lie between rules, and returns the start rule if there is one. */
export function checkRules(defined: Map<Rule, Span>, rootName: string, findings: Findings): Rule | undefined {
  checkReferences(defined, findings);
  const rules = [...defined.keys()];
  const root = rules.find(({ name }) => name === rootName);
  if (!root) {
    const likeliest = rules.find(({ name }) => name.toLowerCase() === rootName.toLowerCase()) ?? rules[0];
    findings.add('root_missing', defined.get(likeliest) ?? { from: 0, to: 0 }, rootName, likeliest?.name);
  }

  const reached = new Set(root ? [root] : rules);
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
