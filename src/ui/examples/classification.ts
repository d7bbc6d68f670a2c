import type { Example } from './example.ts';

export const classification: Example = {
  title: 'Classification',
  about: 'One label from a fixed set',
  constraint: {
    kind: 'gbnf',
    source: `# The answer is one of these labels, and nothing else.
root ::= "positive" | "negative" | "neutral"
`,
  },
  prompt:
    'Review: "The soup was cold and the waiter was rude. Terrible."\nIs this review positive, negative or neutral?',
  matches: ['positive', 'neutral'],
  fails: ['Negative', 'negative, I think'],
};
