import { coinFlips, nest, times, type Case } from '../case.ts';

const gbnf = (name: string, source: () => string, text?: () => string): Case => ({
  name: `gbnf: ${name}`,
  kind: 'gbnf',
  source,
  text,
});

function chain(length: number, body: (next: string, index: number) => string, last = '"a"'): string {
  const rules = times(length, (index) => `r${index} ::= ${body(`r${index + 1}`, index)}\n`);
  return `root ::= r0\n${rules.join('')}r${length} ::= ${last}`;
}

const words = (count: number): string[] => times(count, (index) => `"w${index.toString(36)}"`);

export const gbnfCases: Case[] = [
  gbnf('source of 5 MB', () => `root ::= "${'a'.repeat(5e6)}"`),
  gbnf(
    'literal of 3.9 MB',
    () => `root ::= "${'ab'.repeat(1.95e6)}"`,
    () => 'abab',
  ),
  gbnf(
    '1.9 million items',
    () => `root ::= ${'. '.repeat(1.9e6)}`,
    () => 'abab',
  ),
  gbnf(
    '400,000 alternatives',
    () => `root ::= ${words(4e5).join('|')}`,
    () => 'w12',
  ),
  gbnf(
    '150,000 classes',
    () => `root ::= ${times(15e4, (i) => `[${String.fromCodePoint(0x10000 + 2 * i)}] "a"`).join('|')}`,
  ),
  gbnf('3.9 million faults', () => `root ::= ${'@'.repeat(3.9e6)}`),
  gbnf('40,000 open quotes', () => 'root ::= "a\n'.repeat(4e4)),
  gbnf('30,000 open groups', () => 'root ::= (a b c\n'.repeat(3e4)),
  gbnf('160,000 open brackets', () => `root ::= ${'[a\n'.repeat(16e4)}] x`),
  gbnf('90,000 unknown names', () => chain(9e4, (_, index) => `s${index}`)),
  gbnf('100,000 groups deep', () => `root ::= ${nest(1e5, '(', '"a"', ')')}`),
  gbnf('100,000 stars deep', () => `root ::= "a"${'*'.repeat(1e5)}`),
  gbnf('499 groups deep', () => `root ::= ${nest(499, '("a" ', '"b"', ' "c")')}`),
  gbnf(
    '160 loops deep',
    () => `root ::= ${nest(160, '("a" | "b" ', '"c"', ')*')}`,
    () => 'b'.repeat(160),
  ),
  gbnf(
    'chain of 99,000 rules',
    () => chain(99e3, (next) => next),
    () => 'a',
  ),
  gbnf(
    'chain of 50,000 calls',
    () => chain(5e4, (next) => `${next} "a"`),
    () => 'a'.repeat(1000),
  ),
  gbnf(
    'ring of 20,000 left calls',
    () => chain(2e4, (next) => `${next} "a" | "b"`, 'root'),
    () => 'baaa',
  ),
  gbnf(
    'rules that double',
    () => chain(200, (next) => `${next} ${next}`),
    () => 'a'.repeat(1000),
  ),
  gbnf(
    'optional rules that double',
    () => chain(200, (next) => `${next} ${next}`, '"a"?'),
    () => 'a'.repeat(1000),
  ),
  gbnf('150,000 rules', () => chain(15e4, (next) => next)),
  gbnf('count past the limit', () => 'root ::= "a"{99999999999}'),
  gbnf(
    'count of a billion',
    () => 'root ::= [a-z]{1000000000}',
    () => 'a'.repeat(3.9e6),
  ),
  gbnf(
    'counts of counts',
    () => `root ::= ${nest(20, '(', '[a-z]', '{2,1000})')}`,
    () => 'a'.repeat(1e4),
  ),
  gbnf(
    'counts of optional counts',
    () => 'root ::= (([a-z]{0,900} " "?){0,900} ","?){0,900}',
    () => 'ab '.repeat(1e4),
  ),
  gbnf(
    '50,000 optional items',
    () => `root ::= ${'"a"? "b"? '.repeat(25e3)}`,
    () => 'ab'.repeat(100),
  ),
  gbnf(
    'ambiguous pairs',
    () => 'root ::= s\ns ::= s s | s s s | [a-z ] | ""',
    () => 'ab '.repeat(1e4),
  ),
  gbnf(
    'palindromes',
    () => 'root ::= "a" root "a" | "b" root "b" | [ab]?',
    () => 'a'.repeat(1e5),
  ),
  gbnf(
    'ambiguous brackets',
    () => 'root ::= . root . | root root . | .',
    () => coinFlips(1e4),
  ),
  gbnf(
    'output a million deep',
    () => 'root ::= "(" root* ")"',
    () => nest(1e6, '(', '', ')'),
  ),
  gbnf(
    'output of 4 MB',
    () => 'root ::= ([a-z]+ " ")*',
    () => 'abc '.repeat(1e6),
  ),
  gbnf(
    'names such as __proto__',
    () => 'root ::= constructor __proto__\nconstructor ::= "a"\n__proto__ ::= "b"',
  ),
];
