import { expect, test } from 'vitest';
import { isError } from '../../../ir/diagnostic.ts';
import { edited } from '../editing/edit.ts';
import { fixesFor } from '../editing/fixes.ts';
import { formatGbnf } from '../editing/format.ts';
import { SourceIndex } from '../editing/source-index.ts';
import { readGbnf } from '../index.ts';

const raw = String.raw;
const errorsIn = (source: string) => readGbnf(source, 'root').diagnostics.filter(isError);

/** Each character that is left out stands between ‹ and ›. */
const OMISSIONS = [
  'root ::= a b\na ::= [a-z‹]›+\nb ::= [0-9]+',
  'root ::= a b c\na ::= [a-z‹]›+\nb ::= [A-Z‹]›\nc ::= [0-9]+',
  'root ::= verb noun\nverb ::= "eat" | "drink‹"›\nnoun ::= "tea" | "cake‹"›',
  'root ::= a b\na ::= "x‹"›\n\n# why\nb ::= ‹"›y"',
  'root ::= "one‹"› |\n  "two‹"› |\n  "three"',
  'root ::= "one‹"›\n  | "two‹"›\n  | "three"',
  'root ::= a\na ::= "yes‹"›  # the answer',
  'root ::= a\na ::= "yes‹"›  # the "answer"',
  'root ::= [a-z‹]›  # why\n  | ‹"›a-b"',
  'root ::= a\na ::= "yes‹"› | "no"',
  'root ::= ‹"›yes" | "no"',
  'root ::= "yes" | ‹"›no"',
  'root ::= "a‹"› | "b‹"› | "c"',
  'root ::= "Hello, ‹"› name "!"\nname ::= [a-z]+',
  'root ::= "Are you sure?‹"›',
  'root ::= "-‹"›? [0-9]',
  'root ::= ("a" | "b‹"›)*',
  'root ::= ‹"›(" root? ")"',
  'root ::= ‹"›- " [a-z]+ "."',
  raw`root ::= "\"‹"› [^"]* "\""`,
  raw`root ::= "\"" [^"‹]›* "\""`,
  'root ::= a b\na ::= "<" [a-z"‹]›+ ">"\nb ::= [ \\t]',
  raw`root ::= ‹[›^"\\]+`,
  raw`root ::= ‹[› \t]*`,
  'root ::= ‹[›a-z]+',
  'root ::= a ‹(›"," a)*\na ::= "a"',
  'root ::= a ("," a‹)›* "."\na ::= "a"',
  'root ::= ("a" | "b"‹)› "c" # why',
  'root ::= ("a"\n  | "b"‹)›\n# why\nb ::= "b"',
  'root ::= "[" ‹(›\n  "a"\n  "b"\n)? "]"',
  'root ::= "[" (\n  "a"\n  "b"\n‹)›? "]"',
  'root ::= (\n  "a"\n  a\n‹)›\na ::= "a"',
  'root ::= "two\nlines" a\na ::= "x‹"› | "y"',
  'root ::= a b\na ::= "x‹"›\nb ::= "two\nlines" [a\nb]',
  'root ::= a b\na ::= "x‹"›\nb ::= "Write:\nname ::= value\n"',
];

test.each(OMISSIONS.flatMap((marked) => [marked, `\ufeff${marked.replaceAll('\n', '\r\n')}`]))(
  'each omission in %j is one error on its line, whose first fix undoes it',
  (marked) => {
    const source = marked.replace(/‹.›/g, '');
    const lines = [...marked.matchAll(/‹/g)].map(({ index }) => marked.slice(0, index).split('\n').length);
    const errors = errorsIn(source);
    expect(errors.map(({ line }) => line)).toEqual(lines);
    const edits = errors.flatMap((error) => fixesFor(new SourceIndex(source), error)[0].edits);
    expect(edited(source, edits)).toBe(marked.replace(/[‹›]/g, ''));
    expect(formatGbnf(source)).toEqual({ refusal: expect.stringContaining(`Line ${lines[0]} `) });
  },
);

test.each([
  'root ::= "two\nlines" typo',
  'root ::= "Dear Sir,\n\nthank you | regards\n" typo',
  'root ::= "a\nb" "c\nd" [e\nf] typo',
  'root ::= "Write:\nroot ::= x\n" typo',
  'root ::= [a-z [0-9] typo',
  'root ::= "Hello "typo " | "',
  'root ::= "("typo")" # a 5" disk :-]',
])('%j has no other error than its typo', (source) => {
  expect(errorsIn(source).map(({ from, to }) => source.slice(from, to))).toEqual(['typo']);
});

test('names that are not yet defined are not taken for text', () => {
  const errors = errorsIn('root ::= "a" b c d | e f g "h" i j k l "m"');
  expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['rule_undefined']));
});

test('a grammar without errors is read as it is written, by the editor too', () => {
  const source = 'root ::= a\na ::= [a-z+\nb ::= [0-9]+';
  expect(readGbnf(source, 'root').diagnostics.map(({ code }) => code)).toEqual(['literal_swallows_rule']);
  expect([...new SourceIndex(source).definitions.keys()]).toEqual(['root', 'a']);
});

test('a fix sees the literal that the checker saw', () => {
  const source = raw`root ::= a b${'\n'}a ::= [a-z${'\n'}b ::= "\d+" [x]`;
  const [, escape] = errorsIn(source);
  expect(edited(source, fixesFor(new SourceIndex(source), escape)[0].edits)).toContain('b ::= [0-9]+ [x]');
});

test.each(['[^[]', raw`[^ [\]]`, raw`[ \t[]`, '[{[(]', raw`[a-z \[0-9]`])(
  '%s is not taken for two classes',
  (text) => {
    expect(readGbnf(`root ::= ${text}`, 'root').diagnostics).toEqual([]);
  },
);
