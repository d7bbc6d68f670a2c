import { StreamLanguage, type StringStream } from '@codemirror/language';

// The first match wins, so a definition comes before a plain name.
const PATTERNS: [RegExp, string][] = [
  [/^(#|\/\/).*/, 'comment'],
  [/^"([^"\\]|\\.)*("i?)?/, 'string'],
  [/^\/([^/\\]|\\.)+\/[a-z]*/, 'regexp'],
  [/^(%\w+|<[^<>\s]+>)/, 'atom'],
  [/^[!?]*[A-Za-z_][\w-]*(?=\s*(\[[^\]]*\]\s*)?:)/, 'variableName.definition'],
  [/^[A-Za-z_][\w-]*/, 'variableName'],
  [/^([*+?&]|~[\d.]*|\{[\d\s,]+\})/, 'operator'],
  [/^(->|[:|()[\]])/, 'punctuation'],
];

function readToken(stream: StringStream): string | null {
  for (const [pattern, style] of PATTERNS) if (stream.match(pattern)) return style;
  stream.next();
  return null;
}

/** Colours only. Faults come from the real parser, in the checking worker. */
export const larkLanguage = StreamLanguage.define({
  name: 'lark',
  token: readToken,
  languageData: { commentTokens: { line: '//' } },
});
