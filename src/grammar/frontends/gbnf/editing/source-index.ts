import type { Span } from '../../../ir/expression.ts';
import type { Lexeme, Omission } from '../lexer.ts';
import { lexAsChecked } from '../read-rules.ts';
import { Survey } from '../recovery/survey.ts';

export interface IndexedRule {
  name: Lexeme;
  /** From its name to its last item. */
  span: Span;
}

/** What an editor needs to know of a source, which may be faulty. */
export class SourceIndex {
  readonly source: string;
  /** Without line breaks, and without the parentheses that recovery supplied. */
  readonly lexemes: Lexeme[];
  readonly omissions: Omission[];
  /** In source order, duplicates included. */
  readonly rules: IndexedRule[] = [];
  /** As for the parser, the last definition of a name counts. */
  readonly definitions = new Map<string, IndexedRule>();
  #survey: Survey | undefined;

  constructor(source: string) {
    this.source = source;
    const all = lexAsChecked(source);
    this.omissions = all.filter(({ omission }) => omission).map(({ omission }) => omission as Omission);
    this.lexemes = all.filter(({ kind, span }) => kind !== 'newline' && span.from < span.to);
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

  get survey(): Survey {
    return (this.#survey ??= new Survey(this.source, 'root'));
  }

  /** A literal or class that lacks a quote or bracket. */
  get unfinished(): Lexeme | undefined {
    return this.lexemes.find(({ kind, omission }) => kind === 'unclosed' || omission);
  }

  textOf({ from, to }: Span): string {
    return this.source.slice(from, to);
  }
}
