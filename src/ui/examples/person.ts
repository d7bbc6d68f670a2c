import type { Example } from './example.ts';

export const person: Example = {
  title: 'A person as JSON',
  about: 'Rules, literals, classes and repeats',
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
    'Ada Lovelace, born in London in 1815, wrote the first computer program.\nGive only her name, year of birth and city as JSON.',
  matches: ['{"name": "Alan Turing", "born": 1912, "city": "London"}'],
  fails: ['{"name": "Alan Turing", "born": "long ago"}', 'Sure! Here is the JSON:'],
};
