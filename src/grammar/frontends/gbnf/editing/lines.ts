import { lex, type Lexeme } from '../lexer.ts';

/** One line of a source. A literal that holds line breaks counts as part of one line. */
export interface Line {
  items: Lexeme[];
  comment?: string;
}

/** The lexer passes over comments and blank lines, so they are read from the gaps between its lexemes. */
export function linesOf(source: string): Line[] {
  let line: Line = { items: [] };
  const lines = [line];
  let at = 0;
  for (const lexeme of lex(source)) {
    if (lexeme.kind === 'newline') continue;
    const gap = source.slice(at, lexeme.span.from).split(/\r\n?|\n/);
    for (const [index, text] of gap.entries()) {
      if (index > 0) lines.push((line = { items: [] }));
      if (text.includes('#')) line.comment = text.trim();
    }
    if (lexeme.kind !== 'end') line.items.push(lexeme);
    at = lexeme.span.to;
  }
  return lines;
}

export function isBlank({ items, comment }: Line): boolean {
  return items.length === 0 && comment === undefined;
}

export function startsRule({ items }: Line): boolean {
  return items[1]?.kind === 'define';
}
