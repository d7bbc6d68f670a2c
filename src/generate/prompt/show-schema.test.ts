import { expect, it } from 'vitest';
import { z } from 'zod';
import { showSchema } from './show-schema.ts';

const noteOn = (schema, syntax = 'json') =>
  showSchema([{ role: 'user', content: '' }], schema, syntax)[0].content.trim();

it("lists nested fields with their descriptions, and without zod's boilerplate", () => {
  const schema = z.object({
    email: z.email().describe('Where to write'),
    pets: z.array(z.object({ kind: z.enum(['cat', 'dog']), age: z.int().min(0).optional() })),
  });
  expect(noteOn(z.toJSONSchema(schema), 'yaml').split('\n')).toEqual([
    'Answer in YAML with these fields:',
    '- email: Where to write (string, format "email")',
    '- pets: (array)',
    '  - each item: (object)',
    '    - kind: (cat or dog)',
    '    - age: (integer, minimum 0, optional)',
  ]);
});

it('keeps the descriptions in branches and definitions', () => {
  const schema = {
    anyOf: [{ description: 'First' }, { $ref: '#/$defs/b' }],
    $defs: { b: { description: 'Second' } },
  };
  expect(noteOn(JSON.stringify(schema))).toMatch(/"First".*\n- #\/\$defs\/b: Second$/);
});

it.each([true, {}, { type: 'object' }])('names only the syntax for %j', (schema) => {
  expect(noteOn(schema)).toBe('Answer in JSON.');
});

it('changes only the last message, so that earlier turns stay cached', () => {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
  ] as const;
  expect(showSchema(messages, true, 'json')).toEqual([
    messages[0],
    { role: 'user', content: 'Hi\n\nAnswer in JSON.' },
  ]);
});
