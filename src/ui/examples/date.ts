import type { Example } from './example.ts';

export const date: Example = {
  title: 'Date',
  about: 'YYYY-MM-DD, with a real month',
  constraint: {
    kind: 'regex',
    source: String.raw`(19|20)\d{2}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`,
  },
  system: 'Reply with digits only.',
  prompt: '1969/07/20\nReplace the slashes with dashes.',
  matches: ['2024-02-29'],
  fails: ['2024-13-01', 'July 20, 1969'],
};
