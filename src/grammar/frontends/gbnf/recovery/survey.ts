import { lex, type Lexeme } from '../lexer.ts';

/** Also where the `::=` is mistyped. */
export function startsRule(name: Lexeme, next: Lexeme | undefined): boolean {
  return name.kind === 'name' && next !== undefined && /^[:=]/.test(next.text);
}

export function spansLines({ kind, text }: Lexeme): boolean {
  return kind !== 'newline' && /[\r\n]/.test(text);
}

/** What a source holds if each line is read alone, so that a fault in one hides nothing in the others. */
export class Survey {
  readonly lexemes: Lexeme[];
  /** How often each name is defined. */
  readonly definitions = new Map<string, number>();
  readonly used: Set<string>;
  /** Literals and classes, as they are written. */
  readonly spellings = new Set<string>();

  constructor(source: string, rootName: string, asWritten?: Lexeme[]) {
    this.lexemes = asWritten && !asWritten.some(spansLines) ? asWritten : lex(source, true);
    this.used = new Set([rootName]);
    for (const [index, lexeme] of this.lexemes.entries()) {
      const { kind, text } = lexeme;
      if (startsRule(lexeme, this.lexemes[index + 1]))
        this.definitions.set(text, (this.definitions.get(text) ?? 0) + 1);
      else if (kind === 'name') this.used.add(text);
      else if (kind === 'literal' || kind === 'class') this.spellings.add(text);
    }
  }
}
