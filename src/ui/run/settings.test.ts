import { expect, test } from 'vitest';
import { validate } from '../../request/validate.ts';
import { defaultSettings, storedSettings } from './settings.ts';

const readSettings = (stored: unknown) => validate(storedSettings, stored, { at: ['settings'] });

test('missing settings take their defaults, an emptied one stays empty, and unknown ones are dropped', () => {
  expect(readSettings({})).toMatchObject({ temperature: 0, seed: null, maxTokens: 256, triggers: [] });
  const given = { maxTokens: null, topP: 7, jumpForward: false, toolChoice: 'none' };
  expect(readSettings({ ...given, later: 1, triggers: [{ type: 'word', value: '', later: 1 }] })).toEqual({
    ...defaultSettings,
    ...given,
    triggers: [{ type: 'word', value: '' }],
  });
});

test.each([
  [null, '"settings" must be an object'],
  [{ seed: '7' }, '"settings.seed" must be a number or null'],
  [{ thinking: null }, '"settings.thinking" must be true or false'],
  [{ toolChoice: 'any' }, '"settings.toolChoice" must be one of "auto"'],
  [{ triggers: {} }, '"settings.triggers" must be an array, not an object'],
  [{ triggers: ['a'] }, '"settings.triggers[0]" must be an object'],
  [{ triggers: [{ type: 'word' }] }, '"settings.triggers[0].value" is missing'],
  [{ triggers: [{ type: 'regex', value: '' }] }, '"settings.triggers[0].type" must be one of "word"'],
])('%j is refused by name', (stored, message) => {
  expect(() => readSettings(stored)).toThrow(message);
});
