import { RegularJudge } from '../../automata/regular-judge.ts';
import { GrammarError, locate, type Diagnostic, type Finding } from '../../ir/diagnostic.ts';
import type { Expression } from '../../ir/expression.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { withinStack } from '../../ir/limits.ts';
import { finding } from './findings.ts';
import { readRegex } from './index.ts';

interface WholeRegexReading {
  /** Absent when a diagnostic is an error. */
  ruleSet?: RuleSet;
  diagnostics: Diagnostic[];
}

/** Reads a regex that the whole output must match. Never throws on bad input. */
export function readWholeRegex(pattern: string | RegExp): WholeRegexReading {
  const { source, flags } = isRegExp(pattern) ? pattern : { source: pattern, flags: 'u' };
  const { expression, findings } = readRegex(source, { flags, match: 'whole' });
  const fault = expression && emptinessFault(expression, source);
  const diagnostics = locate(
    fault ? [...findings, fault] : findings,
    typeof source === 'string' ? source : '',
  );
  if (!expression || fault) return { diagnostics };
  return { ruleSet: { root: { name: 'root', body: expression }, source }, diagnostics };
}

/** `instanceof` would miss one from another frame. */
export function isRegExp(value: unknown): value is RegExp {
  return Object.prototype.toString.call(value) === '[object RegExp]';
}

function emptinessFault(expression: Expression, source: string): Finding | undefined {
  const span = { from: 0, to: source.length };
  try {
    return withinStack(() => new RegularJudge().isEmpty(expression))
      ? finding('regex_matches_nothing', span, source)
      : undefined;
  } catch (error) {
    if (!(error instanceof GrammarError)) throw error;
    return { ...error.diagnostics[0], span };
  }
}
