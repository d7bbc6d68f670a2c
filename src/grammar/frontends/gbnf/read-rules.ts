import { isError } from '../../ir/diagnostic.ts';
import type { Rule, Span } from '../../ir/expression.ts';
import { lex, type Lexeme } from './lexer.ts';
import { parse, type Parsed } from './parser.ts';
import { recover } from './recovery/index.ts';
import { checkRules, defineRules } from './rule-checks.ts';

// The checker and the editor read a source in one way: as it is written if that gives no error, and otherwise with
// the quotes, brackets and parentheses that it seems to lack. So recovery never changes a sound grammar.

interface Rules extends Parsed {
  defined: Map<Rule, Span>;
  root?: Rule;
}

function rulesOf(source: string, lexemes: Lexeme[], rootName: string): Rules {
  const parsed = parse(source, lexemes);
  const { definitions, unreadNames, findings, isRefused } = parsed;
  const defined = defineRules(definitions, findings);
  return {
    ...parsed,
    defined,
    root: isRefused ? undefined : checkRules(defined, rootName, unreadNames, findings),
  };
}

function needsRecovery({ findings, isRefused }: Rules): boolean {
  return !isRefused && findings.all.some(isError);
}

export function readRules(source: string, rootName: string): Rules {
  const asWritten = lex(source);
  const rules = rulesOf(source, asWritten, rootName);
  const recovered = needsRecovery(rules) && recover(source, asWritten, rootName);
  return recovered ? rulesOf(source, recovered, rootName) : rules;
}

/** The lexemes that `readRules` ends up with. Most sources need no parsing for that. */
export function lexAsChecked(source: string): Lexeme[] {
  const asWritten = lex(source);
  const recovered = recover(source, asWritten, 'root');
  return recovered && needsRecovery(rulesOf(source, asWritten, 'root')) ? recovered : asWritten;
}
