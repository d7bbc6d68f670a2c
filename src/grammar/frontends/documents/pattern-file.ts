/** The regex in a file's text, whose line breaks are `\n`. The blank lines around it are no part of it. */
export function patternIn(text: string): string {
  const lines = text.split('\n');
  const isFilled = (line: string): boolean => /[^ \t]/.test(line);
  const first = lines.findIndex(isFilled);
  return first < 0 ? lines[0] : lines.slice(first, lines.findLastIndex(isFilled) + 1).join('\n');
}
