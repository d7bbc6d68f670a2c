import { expect, test } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../../index.ts';

const raw = String.raw;
const yaml = (schema: object) => Grammar.fromJsonSchema(schema, { as: 'yaml' });

// PyYAML 6 refuses each rejected text, or reads it otherwise than `yaml` does.
test.each<[schema: object, accepted: string[], rejected: string[]]>([
  [{ type: 'number' }, ['100000', '1.0e+5', '-2.5E-08'], ['1e5', '1e+5', '1.0e5', '1e-05']],
  [{ minimum: 0, multipleOf: 1e-6, type: 'number' }, ['1.0e-05'], ['1e-05']],
  [{ const: 1e-7 }, ['0.0000001', '1.0e-7'], ['1e-7']],
  [
    { type: 'string', maxLength: 9 },
    [raw`"\u0085\u2028\ufffe\u007f"`, '"é😀\u00a0"'],
    [...'\x7f\x80\x85\x9f\u2028\u2029\ufffe\uffff'].map((char) => `"a ${char}"`).concat(raw`"\ud83d\ude00"`),
  ],
  [{ const: { '\u2028': '\x85😀' } }, [raw`"\u2028": "\u0085` + '😀"'], ['"\u2028": "\x85😀"']],
])('%j is written only as YAML 1.1 and 1.2 read alike', (schema, accepted, rejected) => {
  for (const grammar of [yaml(schema), Grammar.fromGbnf(yaml(schema).toGbnf())])
    expect([...accepted, ...rejected].filter((text) => grammar.accepts(text))).toEqual(accepted);
});

test('masks keep the strings of JSON and YAML apart, and offer no escape that leads nowhere', () => {
  const pieces = ['"', '\\', '\x85', '😀', 'a'];
  const vocabulary = Vocabulary.fromPieces(
    pieces.map((piece) => new TextEncoder().encode(piece)),
    { eog: [pieces.length] },
  );
  const afterQuote = (grammar: Grammar) => {
    const matcher = new Matcher(grammar, vocabulary);
    matcher.accept(0);
    return pieces.filter((_, id) => matcher.mask()[0] & (1 << id));
  };
  expect(afterQuote(Grammar.fromJsonSchema({ type: 'string' }))).toEqual(pieces);
  expect(afterQuote(yaml({ type: 'string' }))).toEqual(['"', '\\', '😀', 'a']);
  expect(afterQuote(yaml({ type: 'string', pattern: '^[😀-😎]$' }))).toEqual(['😀']);
});
