import { StreamLanguage, type StringStream } from '@codemirror/language';

interface State {
  isInClass: boolean;
}

const ESCAPE = /^\\([pPu]\{[^}]*\}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[A-Za-z]|.?)/u;

// The first match wins.
const PATTERNS: [RegExp, string][] = [
  [/^\(\?(<?[=!]|P?<[^>]*>|[a-z-]*:)/, 'punctuation'],
  [/^[|()]/, 'punctuation'],
  [/^([*+?]|\{\d+(,\d*)?\})/, 'operator'],
  [/^[$^]/, 'atom'],
  [/^\./, 'regexp'],
];

function readToken(stream: StringStream, state: State): string {
  if (stream.match(ESCAPE)) return 'escape';
  if (state.isInClass || stream.peek() === '[') {
    state.isInClass = stream.next() !== ']';
    return 'regexp';
  }
  for (const [pattern, style] of PATTERNS) if (stream.match(pattern)) return style;
  stream.next();
  return 'string';
}

/** Colours only. Faults come from the real parser, in the checking worker. */
export const regexLanguage = StreamLanguage.define<State>({
  name: 'regex',
  startState: () => ({ isInClass: false }),
  token: readToken,
});
