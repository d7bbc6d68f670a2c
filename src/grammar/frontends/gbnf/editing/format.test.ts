import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readGbnf } from '../index.ts';
import { parse } from '../parser.ts';
import { formatGbnf } from './format.ts';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 120), seed: Number(process.env.FUZZ_SEED ?? 1) };

function format(source: string) {
  const result = formatGbnf(source);
  return 'text' in result ? result.text : expect.unreachable(result.refusal);
}

/** The parsed rules without their places. Equal trees have the same language. */
function treeOf(source: string) {
  return JSON.stringify(parse(source).definitions, (key, value) =>
    key === 'span' ? undefined : key === 'rule' ? value.name : value,
  );
}

const llamaFaults = (source: string) =>
  readGbnf(source, 'root').diagnostics.flatMap(({ code }) => (code.startsWith('llama_') ? [code] : []));

const oneOf = fc.constantFrom<string[]>;
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(''));
const some = (part: fc.Arbitrary<string>, minLength: number, maxLength: number) =>
  fc.array(part, { minLength, maxLength }).map((texts) => texts.join(''));
const space = oneOf('', ' ', '\t  ');
const lineEnd = oneOf('\n', '\r\n', '\r', '\n\n\n  ', ' # note | "x" (  \n', '\n\t#note\n');
const gap = fc.oneof(space, space, lineEnd);
const leaf = oneOf(
  'root ',
  'a ',
  'b-2 ',
  '"#"',
  '" x\r\n y "',
  `"${'long '.repeat(9)}"`,
  '[ #|(]',
  '.',
  '!<a b>',
  '""',
);
const repeat = oneOf('', '', '', '*', ' ?', '+?', '{ 1, 2 }', '{1,\n2}', '{2 # note\n}');

function choice(depth: number): fc.Arbitrary<string> {
  const item = depth < 2 ? fc.oneof(leaf, leaf, joined(oneOf('('), choice(depth + 1), oneOf(')'))) : leaf;
  const between = depth > 0 ? gap : space;
  const sequence = some(joined(between, item, repeat, between), 0, 3);
  return joined(gap, sequence, some(joined(gap, oneOf('|'), gap, sequence), 0, 4));
}

const rule = (name: string) => joined(space, oneOf(name), space, oneOf('::='), choice(0), lineEnd);
const grammars = joined(oneOf('', '\ufeff'), gap, rule('root'), rule('a'), rule('b-2'), gap).filter(
  (source) => readGbnf(source, 'root').root !== undefined,
);

test('formatting keeps the rules and comments, settles at once, and gives llama.cpp nothing new to refuse', () => {
  const property = fc.property(grammars, (source) => {
    const text = format(source);
    expect(treeOf(text)).toBe(treeOf(source));
    expect(text.match(/# ?note.*[^\s]|# ?note/g)).toEqual(source.match(/# ?note.*[^\s]|# ?note/g));
    expect(format(text)).toBe(text);
    const mended = ['llama_leading_bar', 'llama_byte_order_mark'];
    expect(llamaFaults(text)).toEqual(llamaFaults(source).filter((code) => !mended.includes(code)));
  });
  fc.assert(property, options);
});

test('the layout', () => {
  const source = `

  # Head
root::=( a|object ) {1, 2} # one
a  ::= "x"# two
| "y"


object ::=
"{" (
# inner
a ( "," a ) *
    )? "}"`;
  expect(format(source)).toBe(`# Head
root ::= (a | object){1,2}  # one
a    ::= "x" |              # two
         "y"

object ::=
  "{" (
    # inner
    a ("," a)*
  )? "}"
`);
});

test('a long choice is broken after its bars', () => {
  const lines = format(`root ::= ${Array(20).fill('"Wednesday"').join('|')}`).split('\n');
  expect(lines.map(({ length }) => length)).toEqual([92, 92, 92, 34, 0]);
});

test('a syntax error is refused, but a missing rule is not', () => {
  expect(formatGbnf('root ::= "a"\nb ::= (')).toEqual({ refusal: expect.stringMatching(/^Line 2.*closing/) });
  expect(format('root::=missing')).toBe('root ::= missing\n');
});
