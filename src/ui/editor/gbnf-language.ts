import { StreamLanguage, type StringStream } from '@codemirror/language';

interface State {
  /** What closes the literal or class that is open. Both may span lines. */
  closer?: '"' | ']';
}

const ESCAPE = /^\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.?)/;

// The first match wins, so a definition comes before a plain name.
const PATTERNS: [RegExp, string][] = [
  [/^#.*/, 'comment'],
  [/^[\w-]+(?=\s*::=)/, 'variableName.definition'],
  [/^[\w-]+/, 'variableName'],
  [/^(::=|[|()])/, 'punctuation'],
  [/^([*+?]|\{[\d\s,]*\})/, 'operator'],
  [/^!?<[^>]*>/, 'atom'],
  [/^\./, 'regexp'],
];

function readQuoted(stream: StringStream, state: State): string {
  const style = state.closer === '"' ? 'string' : 'regexp';
  while (!stream.eol() && stream.peek() !== '\\') {
    if (stream.next() === state.closer) {
      state.closer = undefined;
      break;
    }
  }
  return style;
}

function readToken(stream: StringStream, state: State): string | null {
  // A quote that was left open must not turn the colours of all later rules inside out.
  if (stream.sol() && stream.match(/^\s*[\w-]+\s*::=/, false)) state.closer = undefined;
  if (state.closer) return stream.match(ESCAPE) ? 'escape' : readQuoted(stream, state);
  if (stream.eatSpace()) return null;
  for (const [pattern, style] of PATTERNS) if (stream.match(pattern)) return style;
  const opener = stream.next();
  if (opener !== '"' && opener !== '[') return null;
  state.closer = opener === '"' ? '"' : ']';
  return readQuoted(stream, state);
}

/** Colours only. Faults come from the real parser, in the checking worker. */
export const gbnfLanguage = StreamLanguage.define<State>({
  name: 'gbnf',
  startState: () => ({}),
  token: readToken,
  languageData: { commentTokens: { line: '#' } },
});
