import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Grammar, Matcher } from '../index.ts';
import { derives, MOST_STEPS, stepsOf, type Node, type TokenizedOutput } from '../testing/oracle.ts';
import { printGbnf, randomGrammars, randomMenus } from '../testing/random-grammars.ts';
import {
  allowedIds,
  byteLevelVocabulary,
  sentencePieceVocabulary,
  utf8,
  type TestVocabulary,
} from '../testing/vocabularies.ts';

// For a long run: FUZZ_RUNS=5000 FUZZ_SEED=7 npx vitest run exactness
const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 120), seed: Number(process.env.FUZZ_SEED ?? 1) };
const timeout = 1000 * options.numRuns;

const ASCII = ['a', 'b', 'c', ' '];
const ALPHABET = [...ASCII, 'a', 'b', 'é', '€', '😀'];
const WORDS = [
  ...ASCII,
  'z',
  'aa',
  'ab',
  'ba',
  'bb',
  ' a',
  'c ',
  'abc',
  'aab',
  'bab',
  'aaaa',
  'ab ab',
  'bbbbbb',
];
const LONGEST_TOKEN = Math.max(...WORDS.map(({ length }) => length));
const WIDE_WORDS = ['é', '€', '😀', 'aé', 'éb', '€€', '😀a'];
const BYTES = [...new Set([...utf8('abé€😀'), 0xc0, 0xe0, 0xed, 0xa0, 0xf4, 0x90, 0xff])];
const FRAGMENTS = [
  [0x61, 0xc3],
  [0xa9, 0x61],
  [0xe2, 0x82],
  [0x82, 0xac],
  [0xac, 0xf0],
  [0xf0, 0x9f],
  [0x98, 0x80, 0x62],
  [0xed, 0xa0],
  [0xe0, 0x80],
  [0xc3, 0x61],
];

interface Reading extends TokenizedOutput {
  /** The bytes since the last control token, and the step at which they start. */
  run: number[];
  runStart: number;
}

const NOTHING: Reading = { steps: [], tokens: [], run: [], runStart: 0 };

/** Undefined if the output is then not UTF-8. */
function withToken(output: Reading, { pieces, control }: TestVocabulary, id: number): Reading | undefined {
  const isControl = id === control;
  const [run, runStart] = isControl
    ? [[], output.steps.length + 1]
    : [[...output.run, ...pieces[id]], output.runStart];
  const added = isControl ? ['control' as const] : stepsOf(run);
  if (!added) return undefined;
  const steps = [...output.steps.slice(0, runStart), ...added];
  const token = { id, start: output.steps.length, end: steps.length, control: isControl };
  return { steps, tokens: [...output.tokens, token], run, runStart };
}

const historyOf = ({ tokens }: TokenizedOutput) => tokens.map(({ id }) => id).join();

function expectedIds(rules: Node[], tokens: TestVocabulary, output: Reading): number[] {
  const ids = [...tokens.pieces.keys(), tokens.control].filter((id) => {
    const longer = withToken(output, tokens, id);
    return longer && derives(rules, longer, true);
  });
  const isWhole = output.steps.every((step) => step === 'control' || step.from === step.to);
  return isWhole && derives(rules, output, false) ? [...ids, ...tokens.ends] : ids;
}

/** Gives the text tokens that may come next. */
function compareAt(matcher: Matcher, rules: Node[], tokens: TestVocabulary, output: Reading): number[] {
  const expected = expectedIds(rules, tokens, output);
  if (expected.length === 0) {
    expect(() => matcher.mask()).toThrow('cannot go on');
    return [];
  }
  const accepted = [...Array(tokens.vocabulary.size).keys()].filter((id) => {
    const isAccepted = matcher.accept(id);
    if (isAccepted) matcher.rollback(1);
    return isAccepted;
  });
  const found = { masked: allowedIds(matcher), accepted };
  // `expect` takes longer than all the rest.
  if (`${found.masked} ${found.accepted}` !== `${expected} ${expected}`)
    expect(found, `${printGbnf(rules)}after ${historyOf(output)}`).toEqual({
      masked: expected,
      accepted: expected,
    });
  return expected.filter((id) => !tokens.ends.includes(id));
}

/** Gives the number of states compared: outputs, each a different list of tokens, under each grammar. */
function compareAlongRandomOutputs(
  vocabularies: TestVocabulary[],
  grammars: fc.Arbitrary<Node[]>,
  { numRuns = options.numRuns, outputs = 1 } = {},
): number {
  let states = 0;
  const walk = fc.array(fc.noBias(fc.nat()), { minLength: 7, maxLength: 7 });
  const walks = fc.array(walk, { minLength: outputs, maxLength: outputs });
  fc.assert(
    fc.property(grammars, walks, fc.nat(vocabularies.length - 1), (rules, walks, which) => {
      const [source, tokens] = [printGbnf(rules), vocabularies[which]];
      if (!derives(rules, NOTHING, true)) {
        expect(() => Grammar.fromGbnf(source)).toThrow('matches nothing');
        return;
      }
      const start = new Matcher(Grammar.fromGbnf(source), tokens.vocabulary);
      const nextTokens = new Map<string, number[]>();
      for (const choices of walks) {
        const matcher = start.clone();
        let output = NOTHING;
        for (const choice of choices) {
          if (output.steps.length + LONGEST_TOKEN > MOST_STEPS) break;
          const next = nextTokens.get(historyOf(output)) ?? compareAt(matcher, rules, tokens, output);
          nextTokens.set(historyOf(output), next);
          if (next.length === 0) break;
          const id = next[choice % next.length];
          output = withToken(output, tokens, id) as Reading;
          matcher.accept(id);
        }
      }
      states += nextTokens.size;
    }),
    { ...options, numRuns },
  );
  expect(states).toBeGreaterThan(2 * numRuns);
  return states;
}

describe.each([
  ['a large cache', undefined],
  ['a cache that is always being evicted', 5000],
])('every mask bit agrees with the obvious recogniser, with %s', (_, cacheBytes) => {
  test('on byte-level BPE', { timeout }, () => {
    const pieces = [
      ...BYTES.filter((byte) => byte >= 0x80).map((byte) => [byte]),
      ...[...WORDS, ...WIDE_WORDS].map(utf8),
      ...FRAGMENTS,
    ];
    compareAlongRandomOutputs([byteLevelVocabulary(pieces, cacheBytes)], randomGrammars(ALPHABET));
  });

  test('on SentencePiece with byte fallback', { timeout }, () => {
    const tokens = sentencePieceVocabulary(BYTES, [...WORDS, ...WIDE_WORDS], cacheBytes);
    compareAlongRandomOutputs([tokens], randomGrammars(ALPHABET));
  });

  test('on options that start with fixed text', { timeout }, () => {
    const tokens = byteLevelVocabulary([...WORDS, ...WIDE_WORDS].map(utf8), cacheBytes);
    compareAlongRandomOutputs([tokens], randomMenus(['a', 'a', 'b', 'b', 'c', ' ', 'é']), {
      numRuns: Math.ceil(options.numRuns / 4),
    });
  });

  test('with token references', { timeout }, () => {
    const tokens = byteLevelVocabulary(WORDS.map(utf8), cacheBytes);
    compareAlongRandomOutputs([tokens], randomGrammars(ASCII, [0, WORDS.indexOf('ab'), tokens.control]));
  });
});

// The oracle is asked once for each token, so small vocabularies cover far more states in a given time.
describe('on small random vocabularies, every mask bit agrees', () => {
  const some = <Item>(items: Item[], count: number) =>
    fc.shuffledSubarray(items, { minLength: count, maxLength: count });
  const words = some([...WORDS.slice(2), ...WIDE_WORDS], 5).map((others) => ['a', 'b', ...others]);
  const bytes = fc
    .tuple(fc.constantFrom('é', '€', '😀'), some(BYTES, 1))
    .map(([char, others]) => [...new Set([...utf8(char), ...others])].filter((byte) => byte >= 0x80));
  const cacheBytes = fc.constantFrom(undefined, undefined, undefined, 5000);

  test.each([
    [
      'byte-level BPE',
      fc
        .tuple(bytes, words, some(FRAGMENTS, 2), cacheBytes)
        .map(([singles, texts, fragments, cache]) =>
          byteLevelVocabulary([...singles.map((byte) => [byte]), ...texts.map(utf8), ...fragments], cache),
        ),
    ],
    [
      'SentencePiece with byte fallback',
      fc
        .tuple(bytes, words, cacheBytes)
        .map(([singles, texts, cache]) => sentencePieceVocabulary([0x61, ...singles], texts, cache)),
    ],
  ])('%s', { timeout }, (kind, vocabularies) => {
    const pool = fc.sample(vocabularies, { ...options, numRuns: Math.ceil(options.numRuns / 100) + 4 });
    const states = compareAlongRandomOutputs(pool, randomGrammars(ALPHABET), { outputs: 6 });
    if (process.env.FUZZ_RUNS) process.stdout.write(`${kind}: ${states} states\n`);
  });
});

test('accepts agrees with the obvious recogniser', { timeout }, () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...ALPHABET), maxLength: 6 }), {
    minLength: 30,
    maxLength: 30,
  });
  fc.assert(
    fc.property(randomGrammars(ALPHABET), texts, (rules, samples) => {
      fc.pre(derives(rules, NOTHING, true));
      const grammar = Grammar.fromGbnf(printGbnf(rules));
      for (const text of samples) {
        expect(grammar.accepts(text)).toBe(
          derives(rules, { steps: stepsOf(utf8(text)) ?? [], tokens: [] }, false),
        );
      }
    }),
    options,
  );
});
