import { expect, test } from 'vitest';
import { describeReadiness } from './readiness.ts';

const files = (changes) => ({
  files: { runtimes: ['web-llm'], missing: [], isStoring: false, ...changes },
});
const model = (state, missing = [], obstacle = undefined) => ({
  model: { id: 'me/tiny', name: 'Tiny', stored: { state, missing }, obstacle },
});
const whole = {
  install: 'installed',
  runtimes: ['web-llm'],
  canStoreModels: true,
  ...files(),
  ...model('whole'),
};
const script = { name: 'web-llm.js', runtime: 'web-llm' };

test("another model's missing runtime does not count against this one", () => {
  expect(describeReadiness({ ...whole, runtimes: [], ...files({ missing: [script] }) }).title).toBe(
    'Ready offline',
  );
});

test.each([
  [{ install: 'unsupported' }, 'no service worker. Everything works while'],
  [{ install: 'insecure', canStoreModels: false }, 'models on the CPU still work'],
  [{ install: 'installing', files: undefined }, 'Preparing'],
  [{ canStoreModels: false }, 'cannot keep a model'],
  [files({ missing: [{ name: 'check.js' }] }), 'The page lacks check.js.'],
  [files({ missing: [script], fault: 'Quota exceeded' }), 'The runtime lacks web-llm.js (Quota exceeded).'],
  [files({ missing: [script], isStoring: true }), 'Storing the runtime'],
  [files({ runtimes: [] }), 'Storing the runtime'],
  [model('none'), 'download Tiny'],
  [model('partly', [...'abcde']), 'Tiny lacks a, b, c and 2 more.'],
  [model('whole', [], 'Needs a GPU'), 'cannot run on this device'],
])('%j is not ready offline, and says why', (change, words) => {
  const { tone, title, detail } = describeReadiness({ ...whole, ...change });
  expect(tone).not.toBe('ok');
  expect(`${title} ${detail}`).toContain(words);
});
