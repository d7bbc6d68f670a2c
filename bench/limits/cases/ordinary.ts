import { times, type Case } from '../case.ts';
import { toolsOf } from './tools.ts';

const record = (fields: number): object => ({
  type: 'object',
  properties: Object.fromEntries(times(fields, (i) => [`field${i}`, { type: i % 2 ? 'number' : 'string' }])),
  required: times(fields / 2, (index) => `field${index}`),
  additionalProperties: false,
});

/** Each kind of constraint, with its output, at `scale` times a usual size. */
function casesAt(scale: number): Case[] {
  const [rules, words, fields, tools] = [40 * scale, 50 * scale, 30 * scale, 10 * scale];
  const cases: Case[] = [
    {
      name: `${rules} rules`,
      kind: 'gbnf',
      source: () =>
        `root ::= (${times(rules, (i) => `r${i}`).join(' | ')})+\n` +
        times(rules, (i) => `r${i} ::= "f${i}(" ([0-9]+ | r${(i + 1) % rules}) ")"`).join('\n'),
      text: () => times(rules, (index) => `f${index}(${index})`).join(''),
    },
    {
      name: `regex of ${words} words`,
      kind: 'regex',
      source: () => `((${times(words, (index) => `word${index}`).join('|')}) \\d{1,4}\n)+`,
      text: () => times(words, (index) => `word${index} ${index}\n`).join(''),
    },
    {
      name: `schema of ${fields} properties`,
      kind: 'schema',
      source: () => JSON.stringify(record(fields)),
      text: () =>
        `{${times(fields, (index) => `"field${index}": ${index % 2 ? index : '"text"'}`).join(', ')}}`,
    },
    { name: `${tools} tools`, kind: 'tools', source: () => toolsOf(tools, () => record(4)) },
  ];
  return cases.map((found) => ({ ...found, name: `ordinary: ${found.name}`, isOrdinary: true }));
}

const NAMES = times(250, (index) =>
  (index * 2654435761).toString(36).replace(/\d/g, (digit) => 'aeiou '[+digit % 6]),
);

const unique = (name: string, items: object, value: (index: number) => unknown): Case => ({
  name: `ordinary: 50 unique ${name}`,
  kind: 'schema',
  source: () => JSON.stringify({ type: 'array', uniqueItems: true, minItems: 50, items }),
  text: () => JSON.stringify(times(50, value)),
  isOrdinary: true,
  needsMemory: true,
});

export const ordinaryCases: Case[] = [
  ...casesAt(1),
  ...casesAt(10),
  unique('of 250 names', { enum: NAMES }, (index) => NAMES[5 * index]),
  unique('strings', { type: 'string' }, (index) => NAMES[index]),
  unique('objects', record(2), (index) => ({ field0: NAMES[index % 7], field1: index })),
];
