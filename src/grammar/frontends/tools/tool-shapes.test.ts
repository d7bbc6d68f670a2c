import { expect, test } from 'vitest';
import { Grammar } from '../../index.ts';
import { errorOf } from '../../ir/testing/refusal.ts';

const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const compile = (tool) => Grammar.fromTools([tool], { format: 'json', extraProperties: 'forbid' });
const wrapped = (fields) => ({ type: 'function', function: { name: 'f', ...fields } });
const call = (json) => `{"name": "f", "arguments": ${json}}`;

test.each([
  {
    name: 'f',
    title: 'F',
    inputSchema: schema,
    outputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
  },
  { type: 'custom', name: 'f', input_schema: schema, cache_control: { type: 'ephemeral' } },
  { type: 'function', name: 'f', parameters: JSON.stringify(schema), strict: true },
  wrapped({ input_schema: schema }),
  wrapped({ parameters: { ...schema, type: 'OBJECT' } }),
  wrapped({ parameters: { ...schema, type: 'dict' } }),
])('%j has its arguments', (tool) => {
  expect(['{"city": "Oslo"}', '{}'].map((json) => compile(tool).accepts(call(json)))).toEqual([true, false]);
});

test.each([
  { name: 'f', outputSchema: schema },
  wrapped({ parameters: [] }),
  wrapped({ parameters: { type: 'object', properties: null, required: null } }),
  wrapped({ parameters: { type: 'object', properties: {}, additionalProperties: false } }),
])('%j takes none, and is not warned of', (tool) => {
  const grammar = compile(tool);
  expect([grammar.accepts(call('{}')), grammar.accepts(call('{"a": 1}')), grammar.diagnostics]).toEqual([
    true,
    false,
    [],
  ]);
});

test.each([
  [{ ...wrapped({}), parameters: schema }, '/0/parameters', 'beside `function`'],
  [wrapped({ paramters: schema }), '/0/function/paramters', 'Did you mean `parameters`?'],
  [{ name: 'f', args: { city: 'string' } }, '/0/args', 'Did you mean `parameters`?'],
  [{ name: 'f', parameter_definitions: { city: { type: 'str' } } }, '/0/parameter_definitions', 'no field'],
  [
    wrapped({ parameters: { type: 'object' }, required: ['city'] }),
    '/0/function/required',
    'outside its schema',
  ],
  [wrapped({ parameters: { city: { type: 'string' } } }), '/0/function/parameters', '"properties": { "city"'],
  [{ name: 'f', parameters: schema, inputSchema: schema }, '/0/inputSchema', 'Give one of them'],
  [
    { name: 'f', inputSchema: { properties: { a: { maxlength: 1 } } } },
    '/0/inputSchema/properties/a/maxlength',
    '`maxLength`',
  ],
  [{ type: 'web_search', name: 'f' }, '/0', 'must have the form'],
])('%j is refused with its cause', (tool, pointer, cause) => {
  expect(errorOf(() => compile(tool)).diagnostics).toMatchObject([
    { pointer, message: expect.stringContaining(cause) },
  ]);
});
