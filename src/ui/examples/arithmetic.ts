import type { Example } from './example.ts';

export const arithmetic: Example = {
  title: 'Arithmetic',
  about: 'Precedence through left recursion',
  constraint: {
    kind: 'gbnf',
    source: `# "sum" and "product" each begin with themselves, as in a textbook.
root    ::= sum " = " number

sum     ::= sum " " [+-] " " product | product
product ::= product " " [*/] " " factor | factor
factor  ::= number | "(" sum ")"
number  ::= [0-9]{1,6}
`,
  },
  prompt: 'Write as an equation: two plus three equals five.',
  matches: ['2 * (3 + 4) - 1 = 13', '7 = 7'],
  fails: ['2 + * 3 = 5', '(1 + 2 = 3'],
};
