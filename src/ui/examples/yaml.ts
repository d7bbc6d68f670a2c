import type { Example } from './example.ts';

export const yaml: Example = {
  title: 'YAML',
  about: 'Schema and answer both in YAML',
  constraint: {
    kind: 'schema',
    writesYaml: true,
    source: `type: object
properties:
  title: { type: string, maxLength: 40 }
  author: { type: string, maxLength: 40 }
  year: { type: integer, minimum: 1450, maximum: 2100 }
required: [title, author, year]
`,
  },
  prompt: 'Dune is a novel by Frank Herbert, published in 1965.\nGive its title, author and year.',
  matches: ['title: Emma\nauthor: Jane Austen\nyear: 1815'],
  fails: ['title: Emma\nauthor: Jane Austen\nyear: long ago', 'title: Emma\nyear: 1815'],
};
