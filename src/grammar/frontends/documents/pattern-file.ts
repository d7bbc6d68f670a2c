import type { Finding } from '../../ir/diagnostic.ts';

/** The regex in a file's text, whose line breaks are `\n`. The blank lines around it are no part of it. */
export function patternIn(text: string): string {
  const lines = text.split('\n');
  const isFilled = (line: string): boolean => /[^ \t]/.test(line);
  const first = lines.findIndex(isFilled);
  return first < 0 ? lines[0] : lines.slice(first, lines.findLastIndex(isFilled) + 1).join('\n');
}

/** Warnings of the spaces that an editor may have left, which change what a pattern matches. */
export function edgeSpacesIn(pattern: string): Finding[] {
  return [...pattern.matchAll(/^[ \t]|(?<!\\)[ \t]$/gm)].map(({ index }) => ({
    severity: 'warning',
    code: 'regex_edge_space',
    message: 'This space is part of the pattern. Remove it, or put it in brackets if it is meant.',
    span: { from: index, to: index + 1 },
  }));
}
