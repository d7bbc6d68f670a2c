import type { Example } from './example.ts';

export const classification: Example = {
  title: 'Classification',
  about: 'One label from a fixed set',
  constraint: {
    kind: 'gbnf',
    source: `# A small model picks the label better after a few words that lead up to it.
root  ::= "The sentiment is " label
label ::= "positive" | "negative" | "neutral"
`,
  },
  prompt: 'Review: "Lovely food and kind staff. We will be back!"\nWhat is the sentiment of this review?',
  matches: ['The sentiment is neutral'],
  fails: ['The sentiment is mixed', 'The sentiment is negative, I think'],
};
