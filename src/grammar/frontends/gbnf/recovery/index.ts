import type { Lexeme } from '../lexer.ts';
import { balanceParentheses } from './parentheses.ts';
import { supplyQuotes } from './quotes.ts';
import { Survey } from './survey.ts';

const LONGEST_RECOVERED = 500_000;

/** The lexemes of a source with the quotes, brackets and parentheses that it seems to lack, if it lacks any. */
export function recover(source: string, asWritten: Lexeme[], rootName: string): Lexeme[] | undefined {
  if (source.length > LONGEST_RECOVERED) return undefined;
  const quoted = supplyQuotes(source, new Survey(source, rootName, asWritten)) ?? asWritten;
  const lexemes = balanceParentheses(source, quoted);
  return lexemes.some(({ omission }) => omission) ? lexemes : undefined;
}
