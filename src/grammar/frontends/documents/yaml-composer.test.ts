import { expect, test } from 'vitest';
import { Parser } from 'yaml';
import { LIMITS } from '../../ir/limits.ts';
import { composeDocuments } from './yaml-composer.ts';

test.each([
  ['escapes', `a: "${'\\q'.repeat(5000)}"`],
  ['commas', `a: [${','.repeat(5000)}]`],
  ['tokens outside any node', `a: b\n${']\n'.repeat(5000)}`],
])('of many faulty %s, only the first are kept', (_, text) => {
  const [{ errors }] = composeDocuments(new Parser().parse(text), text.length);
  expect(errors).toHaveLength(LIMITS.diagnostics);
});
