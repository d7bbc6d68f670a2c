import type { Constraint } from './constraint.ts';

export interface Example {
  constraint: Constraint;
  prompt: string;
}

export const openingExample: Example = {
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
