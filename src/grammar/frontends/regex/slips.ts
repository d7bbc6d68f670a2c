import type { Finding } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import type { Fix } from '../gbnf/editing/fixes.ts';

/** What came along when a pattern was pasted or saved, and changes what it matches. */
interface Slip {
  finding: Finding;
  fix: Fix;
}

/** As JavaScript writes one: any further slash is escaped, or in a class. */
const REGEX_LITERAL = /^\/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+)\/([dgimsuvy]*)$/;
const LONGEST_LITERAL = 100_000;
const MOST_SPACES = 30;
const IGNORES_SPACES = /^\(\?[a-z]*x[a-z]*\)/;

function slip(code: string, message: string, from: number, to: number, title: string, insert = ''): Slip {
  const span = { from, to };
  return {
    finding: { severity: 'warning', code, message, span },
    fix: { title, edits: [{ ...span, insert }] },
  };
}

function slashesIn(pattern: string): Slip[] {
  const literal = pattern.trim();
  const [, body, flags] = (literal.length <= LONGEST_LITERAL && REGEX_LITERAL.exec(literal)) || [];
  if (body === undefined) return [];
  const from = pattern.indexOf('/');
  // The other flags change only how JavaScript searches.
  const kept = flags.replace('v', 'u').replace(/[dgy]/g, '');
  const message =
    'The slashes around this pattern are part of it, so the answer must hold them. Remove them, or write `\\/` if they are meant.';
  return [
    slip(
      'regex_slashes',
      message,
      from,
      from + literal.length,
      'Remove the slashes',
      (kept && `(?${kept})`) + body,
    ),
  ];
}

function edgeBreaksIn(pattern: string): Slip[] {
  const start = pattern.length - pattern.trimStart().length;
  const end = Math.max(start, pattern.trimEnd().length);
  const [first, last] = [pattern.slice(0, start).lastIndexOf('\n'), pattern.indexOf('\n', end)];
  const found = (side: string, from: number, to: number): Slip => {
    const message = `This line break is part of the pattern, so the answer must ${side} with one. Remove it, or write \`\\n\` if it is meant.`;
    return slip('regex_edge_break', message, from, to, 'Remove it');
  };
  return [
    ...(first >= 0 ? [found('start', 0, first + 1)] : []),
    ...(last >= 0 ? [found('end', last, pattern.length)] : []),
  ];
}

function edgeSpacesIn(pattern: string): Slip[] {
  const message = 'This space is part of the pattern. Remove it, or put it in brackets if it is meant.';
  const spaces = [...pattern.matchAll(/^[ \t]+|(?<![ \t])(?:(?<!\\)|(?<=\\\\))[ \t]+$/gm)].slice(
    0,
    MOST_SPACES,
  );
  return spaces.map(({ 0: run, index }) =>
    slip('regex_edge_space', message, index, index + run.length, 'Remove it'),
  );
}

/** For a pattern whose line breaks are `\n`. */
export function slipsIn(pattern: string): Slip[] {
  if (pattern.length > LIMITS.sourceLength || IGNORES_SPACES.test(pattern)) return [];
  return [...slashesIn(pattern), ...edgeBreaksIn(pattern), ...edgeSpacesIn(pattern)];
}
