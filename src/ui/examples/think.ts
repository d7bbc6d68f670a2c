import type { Example } from './example.ts';

export const think: Example = {
  title: 'Think, then answer',
  about: 'Free reasoning, then a strict answer',
  constraint: {
    kind: 'gbnf',
    source: String.raw`# A sentence or two of reasoning, then an answer that a program can read.
root     ::= "Reasoning: " sentence (" " sentence)? "\nAnswer: " number

sentence ::= [A-Z0-9] [^.\n]{10,160} "."
number   ::= [0-9]{1,6}
`,
  },
  prompt: 'Tom has 3 apples and buys 4 more. How many apples does he have now?',
  matches: ['Reasoning: Two pairs make 2 + 2 = 4.\nAnswer: 4'],
  fails: ['Answer: 4', 'Reasoning: Two pairs make 2 + 2 = 4.\nAnswer: four'],
};
