import type { Span } from '../../../ir/expression.ts';
import { lex, type Lexeme } from '../lexer.ts';

export interface IndexedRule {
  name: Lexeme;
  /** From its name to its last item. */
  span: Span;
}

/** What an editor needs to know of a source, which may be faulty. */
export class SourceIndex {
  readonly source: string;
  /** Without line breaks. */
  readonly lexemes: Lexeme[];
  /** In source order, duplicates included. */
  readonly rules: IndexedRule[] = [];
  /** As for the parser, the last definition of a name counts. */
  readonly definitions = new Map<string, IndexedRule>();

  constructor(source: string) {
    this.source = source;
    let all = lex(source, false);
    // After a missing quote, all that follows would be read inside out.
    if (all.some(({ kind }) => kind === 'unclosed' || kind === 'unknown')) all = lex(source, true);
    this.lexemes = all.filter(({ kind }) => kind !== 'newline' && kind !== 'end');
    let rule: IndexedRule | undefined;
    for (const [index, lexeme] of this.lexemes.entries()) {
      if (lexeme.kind === 'name' && this.lexemes[index + 1]?.kind === 'define') {
        rule = { name: lexeme, span: lexeme.span };
        this.rules.push(rule);
        this.definitions.set(lexeme.text, rule);
      } else if (rule) rule.span = { from: rule.span.from, to: lexeme.span.to };
    }
  }

  /** The lexeme that holds the character at `offset`. */
  at(offset: number): Lexeme | undefined {
    return this.lexemes.find(({ span }) => span.from <= offset && offset < span.to);
  }

  /** The name that a cursor at `offset` touches. */
  nameAt(offset: number): Lexeme | undefined {
    return [this.at(offset), this.at(offset - 1)].find((lexeme) => lexeme?.kind === 'name');
  }

  /** Definitions and uses alike. */
  mentionsOf(name: string): Lexeme[] {
    return this.lexemes.filter(({ kind, text }) => kind === 'name' && text === name);
  }

  textOf({ from, to }: Span): string {
    return this.source.slice(from, to);
  }
}
