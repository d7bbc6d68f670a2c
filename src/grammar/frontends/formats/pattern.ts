import type { Expression } from '../../ir/expression.ts';
import { readRegex } from '../regex/index.ts';

/** A production of a grammar, written as a regex and grouped so that it can be used in another. */
export function rule(strings: TemplateStringsArray, ...parts: (string | number)[]): string {
  return `(?:${String.raw(strings, ...parts)})`;
}

export function anyRule(rules: readonly string[]): string {
  return rule`${rules.join('|')}`;
}

export function expressionOf(source: string): Expression {
  const { expression, findings } = readRegex(source, { flags: 'u', match: 'whole' });
  if (!expression) throw new TypeError(`A built-in format is faulty: ${findings[0].message}`);
  return expression;
}

export const HEX = '[0-9A-Fa-f]';
