import { highlightTree, tagHighlighter, tags } from '@lezer/highlight';
import { expect, test } from 'vitest';
import { regexLanguage } from './regex-language.ts';

const highlighter = tagHighlighter(
  (['string', 'regexp', 'escape', 'operator', 'punctuation'] as const).map((name) => ({
    tag: tags[name],
    class: name,
  })),
);

test('each part has its own colour, and a class hides the operators in it', () => {
  const source = String.raw`(?<n>ab)[*\]]{1,2}\p{L}`;
  const found: string[] = [];
  highlightTree(regexLanguage.parser.parse(source), highlighter, (from, to, kind) => {
    found.push(`${kind} ${source.slice(from, to)}`);
  });
  expect(found).toEqual([
    'punctuation (?<n>',
    'string ab',
    'punctuation )',
    'regexp [*',
    'escape \\]',
    'regexp ]',
    'operator {1,2}',
    'escape \\p{L}',
  ]);
});
