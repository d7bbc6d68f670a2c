import type { Constraint, Kind } from './constraint.ts';

export interface Example {
  constraint: Constraint;
  prompt: string;
}

const gbnf: Example = {
  constraint: {
    kind: 'gbnf',
    source: String.raw`# The model can write only what "root" matches.
root  ::= "{" name ", " born ", " city "}"

name  ::= "\"name\": \"" words "\""
born  ::= "\"born\": " year
city  ::= "\"city\": \"" words "\""

words ::= word (" " word){0,2}
word  ::= [A-Z] [a-z]{1,15}
year  ::= [12] [0-9]{3}
`,
  },
  prompt:
    'Ada Lovelace, born in London in 1815, wrote the first computer program.\n' +
    'Give her name, year of birth and city as JSON.',
};

const schema: Example = {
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
};

const regex: Example = {
  constraint: { kind: 'regex', source: String.raw`(19|20)\d{2}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])` },
  prompt: 'Apollo 11 landed on the Moon on July 20, 1969.\nWrite that date as YYYY-MM-DD.',
};

export const examples: Record<Kind, Example> = { gbnf, schema, regex };
