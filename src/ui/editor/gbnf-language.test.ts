import { highlightTree, tagHighlighter, tags } from '@lezer/highlight';
import { expect, test } from 'vitest';
import { gbnfLanguage } from './gbnf-language.ts';

const highlighter = tagHighlighter([
  { tag: tags.definition(tags.variableName), class: 'rule' },
  { tag: tags.variableName, class: 'name' },
  { tag: tags.string, class: 'literal' },
  { tag: tags.regexp, class: 'class' },
  { tag: tags.escape, class: 'escape' },
  { tag: tags.operator, class: 'repeat' },
  { tag: tags.atom, class: 'token' },
  { tag: tags.comment, class: 'comment' },
]);

function colours(source: string) {
  const found: string[] = [];
  highlightTree(gbnfLanguage.parser.parse(source), highlighter, (from, to, kind) => {
    found.push(`${kind} ${source.slice(from, to)}`);
  });
  return found;
}

test('each part of a rule has its own colour', () => {
  expect(colours('my_rule ::= other-1 [a-z]{1, 3} !<think> # why')).toEqual([
    'rule my_rule',
    'name other-1',
    'class [a-z]',
    'repeat {1, 3}',
    'token !<think>',
    'comment # why',
  ]);
});

test('quotes, brackets and hashes inside a literal or class do not end it', () => {
  expect(colours(String.raw`"#\"]" ["\]] x`)).toEqual([
    'literal "#',
    'escape \\"',
    'literal ]"',
    'class ["',
    'escape \\]',
    'class ]',
    'name x',
  ]);
});

test('a literal may span lines', () => {
  expect(colours('"a\nb" c')).toEqual(['literal "a', 'literal b"', 'name c']);
});
