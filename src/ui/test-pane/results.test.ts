import { expect, test } from 'vitest';
import { explainChecks } from './explain-checks.ts';
import { isOfSpacing } from './results.ts';

test.each([
  ['{\n  "a": "b"}', true],
  ['{"a":"b"}', true],
  ['{"a": "b c"}', false],
  ['{"a": "b:c"}', false],
  ['{"a": 1}', false],
])('%j is rejected for its spacing: %s', async (text, expected) => {
  const source = '{"properties": {"a": {"enum": ["b", "b:b"]}}}';
  const [judgement] = await explainChecks.verdicts({ kind: 'schema', source }, [text]);
  expect([judgement.outcome, isOfSpacing(judgement, text)]).toEqual(['rejected', expected]);
});
