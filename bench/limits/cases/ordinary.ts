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

export const ordinaryCases: Case[] = [...casesAt(1), ...casesAt(10)];
