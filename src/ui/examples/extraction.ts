import type { Example } from './example.ts';

export const extraction: Example = {
  title: 'Extraction',
  about: 'Facts from a text, into a schema',
  constraint: {
    kind: 'schema',
    source: `{
  "type": "object",
  "properties": {
    "name": { "type": "string", "maxLength": 40 },
    "born": {
      "description": "Year of birth",
      "type": "integer",
      "minimum": 1000,
      "maximum": 2100
    },
    "city": { "enum": ["London", "Paris", "Warsaw"] }
  },
  "required": ["name", "born", "city"]
}
`,
  },
  prompt:
    'Marie Curie, born in Warsaw in 1867, won two Nobel Prizes.\nGive her name, year of birth and city.',
  matches: ['{"name": "Ada Lovelace", "born": 1815, "city": "London"}'],
  fails: [
    '{"name": "Ada Lovelace", "born": 815, "city": "London"}',
    '{"name": "Emmy Noether", "born": 1882, "city": "Erlangen"}',
  ],
};
