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
  prompt: 'Shopping list: 3 apples and 2 pears and 5 lemons.\nCopy the list, with commas.',
  matches: ['3 apples, 1 pear'],
  fails: ['three apples', '2 pears,'],
};
