import type { Example } from './example.ts';

export const shopping: Example = {
  title: 'Shopping list',
  about: 'Terminals, imports and ignored spaces',
  constraint: {
    kind: 'lark',
    source: `// Rules are in lower case, and terminals in upper case.
start: item ("," item)~0..2
item: INT FRUIT
FRUIT: /(apple|pear|lemon)s?/

%import common.INT
%ignore " "
`,
  },
  prompt:
    'Ann bought 3 apples, 2 pears and 5 lemons.\nList the fruit with their counts, separated by commas.',
  matches: ['3 apples, 1 pear'],
  fails: ['three apples', '2 pears,'],
};
