import type { Example } from './example.ts';

export const think: Example = {
  title: 'Think, then answer',
  about: 'Free reasoning, then a strict answer',
  constraint: {
    kind: 'gbnf',
    source: String.raw`# A sentence or two of reasoning, then an answer that a program can read.
root     ::= thought "\n" answer

thought  ::= "Reasoning: " sentence (" " sentence)?
sentence ::= [A-Z0-9] [^.\n]{10,160} "."
answer   ::= "The answer is " [0-9]{1,6} "."
`,
  },
  prompt: 'Tom has 3 apples and gets 4 apples from Ann. How many apples does he have in total?',
  needs: 'The smallest model gets this sum right, but few others: for your own, try Qwen3 1.7B.',
  matches: ['Reasoning: Two pairs make 2 + 2 = 4.\nThe answer is 4.'],
  fails: ['The answer is 4.', 'Reasoning: Two pairs make 2 + 2 = 4.\nThe answer is four.'],
};
