import { expect, test } from 'vitest';
import { withEdit } from './line-breaks.ts';

// The caret is at `^`.
test.each([
  ['a\r\nb', 'ax^\nb', 'ax\r\nb'],
  ['a\r\nb', 'a\nx^b', 'a\r\nxb'],
  ['a\r\nb', 'a^b', 'ab'],
  ['a\r\nb', 'a\nb\n^', 'a\r\nb\r\n'],
  ['a\rb', 'a\nbc^', 'a\rbc'],
  ['a\r\n\nb', 'a^\nb', 'a\nb'],
  ['a\r\n\nb', 'a\n^b', 'a\r\nb'],
  ['a\r\nb\nc', 'x\nb\nc^', 'x\r\nb\nc'],
  ['a\nb', 'a\n\n^b', 'a\n\nb'],
])('%j, edited to %j, keeps its other line breaks', (text, marked, expected) => {
  expect(withEdit(text, marked.replace('^', ''), marked.indexOf('^'))).toBe(expected);
});
