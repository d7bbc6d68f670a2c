import type { Example } from './example.ts';

export const numberPair: Example = {
  title: 'Number pair',
  about: 'A digit and its name, which always agree',
  constraint: {
    kind: 'gbnf',
    source: String.raw`# Each digit is tied to its name, so the two cannot disagree.
root ::= "[" pair "]"

pair ::= (
    "1, \"one\""   | "2, \"two\""   | "3, \"three\""
  | "4, \"four\""  | "5, \"five\""  | "6, \"six\""
  | "7, \"seven\"" | "8, \"eight\"" | "9, \"nine\""
)
`,
  },
  prompt: 'Write the number 8 as a JSON array: first the digit, then the word.',
  matches: ['[8, "eight"]', '[3, "three"]'],
  fails: ['[8, "nine"]', '[10, "ten"]'],
};
