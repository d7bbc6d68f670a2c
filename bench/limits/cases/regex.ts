import { coinFlips, nest, times, type Case } from '../case.ts';

const regex = (name: string, source: () => string, text?: () => string): Case => ({
  name: `regex: ${name}`,
  kind: 'regex',
  source,
  text,
});

const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

export const regexCases: Case[] = [
  regex('source of 5 MB', () => 'a'.repeat(5e6)),
  regex(
    'literal of 3.9 MB',
    () => 'ab'.repeat(1.95e6),
    () => 'abab',
  ),
  regex(
    '1.9 million optional items',
    () => 'a?b?'.repeat(95e4),
    () => 'abab',
  ),
  regex(
    '400,000 alternatives',
    () => times(4e5, (index) => `w${index.toString(36)}`).join('|'),
    () => 'w12',
  ),
  regex('100,000 groups deep', () => nest(1e5, '(', 'a', ')')),
  regex('240 groups deep', () => nest(240, '(a|b', 'c', 'd)')),
  regex('499 plain groups deep', () => nest(499, '(', 'a', ')')),
  regex('240 lookaheads deep', () => `${nest(240, '(?!a', 'b', ')')}.*`),
  regex('100,000 properties', () => '\\p{L}'.repeat(1e5)),
  regex('20,000 word boundaries', () => '\\b\\w+\\b '.repeat(1e4)),
  regex(
    '.{100000}',
    () => '.{100000}',
    () => 'a'.repeat(1e5),
  ),
  regex(
    'counts of counts',
    () => '((a{1,1000}b?){2,1000}c?){2,1000}',
    () => 'a'.repeat(1e4),
  ),
  regex(
    '2^40 states',
    () => '[ab]*a[ab]{40}',
    () => coinFlips(1e6),
  ),
  regex(
    '2^40 states of any text',
    () => '(.*e.{40})+',
    () => 'the tree '.repeat(1e4),
  ),
  regex('2^30 states behind', () => '[ab]*(?<=a[ab]{30})c'),
  regex('2^30 states ahead, all dead', () => '(?=[ab]*a[ab]{30}$)[ab]*b[ab]{30}'),
  regex(
    'product of primes',
    () => `${PRIMES.map((prime) => `(?=(a{${prime}})+$)`).join('')}a+`,
    () => 'a'.repeat(1e5),
  ),
  regex(
    '26 lookaheads',
    () => `${times(26, (i) => `(?=.*${(10 + i).toString(36)})`).join('')}.{0,30}`,
    () => 'abc',
  ),
  regex(
    'backtracking',
    () => '((a+)+|(a|aa)+)+b',
    () => 'a'.repeat(1e6),
  ),
];
