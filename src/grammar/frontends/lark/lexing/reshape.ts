import { choice, optional, reference, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import { cached, isUse, type Effort } from './terminal.ts';

const LARGEST_UNROLLED = 20;

function itemsOf(option: Expression): readonly Expression[] {
  return option.kind === 'sequence' ? option.items : [option];
}

function optionsOf(body: Expression): (readonly Expression[])[] {
  return (body.kind === 'choice' ? body.items : [body]).map(itemsOf);
}

function leadingRule([first]: readonly Expression[]): Rule | undefined {
  return first?.kind === 'reference' ? first.rule : undefined;
}

/** `a b | a c` as `a (b | c)`. */
function factored(options: (readonly Expression[])[]): Expression {
  const groups = new Map<unknown, (readonly Expression[])[]>();
  for (const items of options) cached(groups, leadingRule(items) ?? items, () => []).push(items);
  return choice(
    Array.from(groups.values(), (group) =>
      sequence(group.length === 1 ? group[0] : [group[0][0], factored(group.map((items) => items.slice(1)))]),
    ),
  );
}

/** `a: sum | b` with `sum: a "+" a` as `a: a "+" a | b`, so that its left recursion shows. */
function withRecursionInView(rule: Rule): Expression {
  const options = optionsOf(rule.body).flatMap((items) => {
    const callee = leadingRule(items);
    const inner = callee && callee !== rule && !('role' in callee) ? optionsOf(callee.body) : [];
    const leadsBack = inner.some((option) => leadingRule(option) === rule);
    return leadsBack ? inner.map((option) => [...option, ...items.slice(1)]) : [items];
  });
  return choice(options.map(sequence));
}

/** `a: a "+" a | "-" a | b` as `a: operand ("+" operand)*` and `operand: "-" operand | b`. */
function withoutLeftRecursion(rule: Rule, body: Expression): Expression {
  const options = optionsOf(body);
  const rounds = options.filter((items) => leadingRule(items) === rule).map((items) => items.slice(1));
  if (rounds.length === 0) return body;
  const operand: Rule = { name: rule.name, body: NOTHING };
  const endingInOperand = (node: Expression): Expression => {
    if (node.kind === 'reference' && node.rule === rule) return { ...node, rule: operand };
    if (node.kind === 'choice') return choice(node.items.map(endingInOperand));
    return node.kind === 'sequence'
      ? sequence(node.items.with(-1, endingInOperand(node.items.at(-1) ?? EMPTY)))
      : node;
  };
  const joined = (some: (readonly Expression[])[]): Expression => endingInOperand(choice(some.map(sequence)));
  operand.body = joined(options.filter((items) => leadingRule(items) !== rule));
  return sequence([reference(operand), repeat(joined(rounds))]);
}

/**
 * The same language, with fewer parses open side by side, so that one parse tells more of what the lexer is offered.
 * Common starts are shared, left recursion becomes repetition, and small counts are written out.
 */
export function reshape(start: Rule, effort: Effort): Rule {
  const copies = new Map<Rule, Rule>();
  const copyOf = (rule: Rule): Rule => cached(copies, rule, () => ({ name: rule.name, body: NOTHING }));

  const copy = (node: Expression): Expression => {
    effort.spend(10);
    if (node.kind === 'reference') return { ...node, rule: isUse(node) ? node.rule : copyOf(node.rule) };
    if (node.kind === 'sequence') return sequence(node.items.map(copy));
    if (node.kind === 'choice') return factored(node.items.map((option) => itemsOf(copy(option))));
    if (node.kind !== 'repeat') return node;
    const { item, min, max } = node;
    const written = max < Infinity ? max : min;
    if (written < 2 || written > LARGEST_UNROLLED) return repeat(copy(item), min, max);
    let rest = max < Infinity ? EMPTY : repeat(copy(item));
    for (let round = written; round > 0; round--) {
      rest = sequence([copy(item), rest]);
      if (round > min) rest = optional(rest);
    }
    return rest;
  };

  copyOf(start);
  for (const [written, rule] of copies)
    rule.body = withoutLeftRecursion(rule, copy(withRecursionInView(written)));
  return copyOf(start);
}
