// Holds "A mask by hand" in docs/design.md, and its figure, to the real matcher.
import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import type { Frame, Item } from '../automata/earley/frame.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import { Grammar, Matcher, Vocabulary } from '../index.ts';
import { positionOf } from '../matcher.ts';
import { TrieWalker } from './trie-walker.ts';

const docs = (name) => readFileSync(new URL(`../../../docs/${name}`, import.meta.url), 'utf8');
const page = docs('design.md');
const grammar = Grammar.fromGbnf(/fromGbnf\('(.+)'\)/.exec(page)[1]);
const tokens: string[] = JSON.parse(/const tokens = (.+);/.exec(page)[1].replaceAll("'", '"'));

const newVocabulary = () =>
  Vocabulary.fromPieces(
    tokens.map((token) => new TextEncoder().encode(token)),
    { eog: [tokens.indexOf('END')] },
  );

function after(output: string, vocabulary = newVocabulary()) {
  const matcher = new Matcher(grammar, vocabulary);
  for (const character of output) expect(matcher.accept(tokens.indexOf(character))).toBe(true);
  const { automaton, state } = positionOf(matcher).locate();
  const bits = tokens.map((_, id) => (matcher.mask()[0] >> id) & 1);
  return { state: automaton.recogniser.states[state], bits };
}

function spell({ kind, items, payload, min }: Term): string {
  if (kind === TermKind.Call) return 'root';
  if (kind === TermKind.Cat) return items.map(spell).join(' ');
  if (kind === TermKind.Repeat) return spell(items[0]) + '*+'[min];
  const [from, to] = String.fromCodePoint(...(payload as number[]));
  return from === to ? `"${from}"` : `[${from}-${to}]`;
}

const chainOf = ({ rest, frame }: Item) => `\`${spell(rest)}\` → ${optionsOf(frame.items, frame)}`;
const optionsOf = (items: readonly Item[], { ends }: Pick<Frame, 'ends'>) =>
  [...items.map(chainOf), ...(ends ? ['end'] : [])].join(', or ');

afterEach(() => void vi.restoreAllMocks());

test('the table gives each state and its mask', () => {
  const rows = /\| Output so far.*\n.*\n((?:\|.*\n)+)/.exec(page)[1].trim().split('\n');
  const vocabulary = newVocabulary();
  expect(rows.map((row) => row.split(/ *\| */).slice(1, -1))).toEqual(
    ['', '(', '(1', '(1)'].map((output) => {
      const { state, bits } = after(output, vocabulary);
      const allowed = tokens.filter((_, id) => bits[id]).map((token) => `\`${token}\``);
      return [output ? `\`${output}\`` : 'Nothing', optionsOf(state.parts, state), allowed.join(' ')];
    }),
  );
});

test('the figure gives the tokens and their bits', () => {
  const textsOf = (pattern) => [...docs('mask.svg').matchAll(pattern)].map(([, text]) => text);
  expect(textsOf(/class="code token"[^>]*>([^<]+)/g)).toEqual(tokens);
  expect(textsOf(/class="bit [^>]*>(\d)/g).map(Number)).toEqual(after('(').bits);
});

test('a second digit leads to the same state', () => {
  const vocabulary = newVocabulary();
  expect(after('(11', vocabulary).state).toBe(after('(1', vocabulary).state);
});

test('one split of the digits serves both rows, and a later grammar', () => {
  const walk = vi.spyOn(TrieWalker.prototype, 'walk');
  const vocabulary = newVocabulary();
  after('', vocabulary);
  after('(', vocabulary);
  new Matcher(Grammar.fromGbnf('root ::= [0-9]+ ")" root?'), vocabulary).mask();
  expect(walk).toHaveBeenCalledOnce();
});
