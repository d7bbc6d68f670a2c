import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { describeApi, SNAPSHOT } from './describe.ts';

test('the public API is the one in public-api.txt', () => {
  const advice = 'What is released must keep working. If you only added to it, run "npm run api:update".';
  expect(describeApi(), advice).toBe(readFileSync(SNAPSHOT, 'utf8').replaceAll('\r\n', '\n'));
});
