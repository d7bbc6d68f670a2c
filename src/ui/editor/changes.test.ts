import { EditorState } from '@codemirror/state';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editBetween } from './changes.ts';

test('the edit between two texts gives the second, with plain line breaks', () => {
  const text = (...units: string[]) =>
    fc.string({ unit: fc.constantFrom('a', '\n', '🐴', '🐵', ...units), maxLength: 6 });
  const property = fc.property(text(), text('\r\n', '\r'), (before, after) => {
    const changes = editBetween(before, after);
    expect(changes.insert.isWellFormed()).toBe(true);
    const { newDoc } = EditorState.create({ doc: before }).update({ changes });
    expect(newDoc.toString()).toBe(after.replace(/\r\n?/g, '\n'));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(editBetween('one two three', 'one 2 three')).toEqual({ from: 4, to: 7, insert: '2' });
});
