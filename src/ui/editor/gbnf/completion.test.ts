import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { checkGbnf } from '../../../grammar/index.ts';
import { completeGbnf } from './completion.ts';

/** The cursor is at `^`. */
function optionsAt(marked: string) {
  const state = EditorState.create({ doc: marked.replace('^', '') });
  return completeGbnf(new CompletionContext(state, marked.indexOf('^'), true))?.options ?? [];
}

test.each(['root ::= "a^"', 'root ::= "a^', 'root ::= [a^]', 'root ::= a # a^', '# a^', 'ro^ot ::= "a"'])(
  'nothing is suggested in %j',
  (marked) => expect(optionsAt(marked)).toEqual([]),
);

test('a body is offered the rules, and the start of a line those that are missing', () => {
  expect(optionsAt('# note\nroot ::= "#" d^\ndigit ::= [0-9]')).toContainEqual({
    label: 'digit',
    detail: '::= [0-9]',
  });
  const missing = optionsAt('root ::= digit\nd^').filter(({ detail }) => detail === 'not yet defined');
  expect(missing).toMatchObject([{ apply: 'digit ::= ' }]);
});

test('every ready-made rule is sound, in llama.cpp too', () => {
  const ready = optionsAt('root ::= ""\n^');
  expect(ready.length).toBeGreaterThan(5);
  for (const { label, apply } of ready) expect(checkGbnf(`root ::= ${label}\n${apply}`)).toEqual([]);
});
