import { expect, test } from 'vitest';
import { catalogue, modelsFor, TEST_MODEL } from '../../models/catalogue.ts';
import { describeModel, fallbackFor, listChoices } from './choices.ts';

const withoutGpu = modelsFor({});
const withGpu = [...catalogue];

test('a catalogue model shows its size, and an estimate says so', () => {
  expect(describeModel(TEST_MODEL).label).toBe('SmolLM2 135M · 271 MB');
  expect(describeModel('Qwen3-4B').label).toBe('Qwen3 4B · about 2.3 GB');
});

test('a requested model is listed once, whether or not the device offers it', () => {
  const ids = (requested: string) => listChoices(withoutGpu, requested).map(({ id }) => id);
  const offered = withoutGpu.map(({ id }) => id);
  expect(ids(TEST_MODEL)).toEqual(offered);
  expect(ids('me/fine-tune')).toEqual(['me/fine-tune', ...offered]);
});

test('fallbacks go down the list and end, leaving out the largest model', () => {
  expect(fallbackFor(withGpu, 'Qwen3-1.7B')?.id).toBe('Qwen3-0.6B');
  expect(fallbackFor(withoutGpu, withoutGpu[0].id)?.id).toBe(TEST_MODEL);
  expect(fallbackFor(withGpu, TEST_MODEL)).toBeUndefined();
});

test('the largest model and an unlisted one fall back to the default', () => {
  expect(fallbackFor(withGpu, 'Qwen3-4B')?.id).toBe('Qwen3-1.7B');
  expect(fallbackFor(withGpu, 'me/fine-tune')?.id).toBe('Qwen3-1.7B');
});
