import { prebuiltAppConfig } from '@mlc-ai/web-llm';
import { expect, test } from 'vitest';
import { tinyMlcModel } from '../testing/tiny-mlc-model.ts';
import { chooseLibrary, LIBRARY_FOLDER, libraryNamed, PREBUILT } from './libraries.ts';

test('every library is one that the installed web-llm names', () => {
  const ours = PREBUILT.flatMap(([name, , quantisations]) =>
    quantisations.map((quantisation) => LIBRARY_FOLDER + libraryNamed(name, quantisation).upstreamName),
  );
  const theirs = new Set(prebuiltAppConfig.model_list.map(({ model_lib }) => model_lib));
  expect(ours.filter((url) => !theirs.has(url))).toEqual([]);
});

test.each([
  { vocab_size: 151937 },
  { rope_theta: 5e6 },
  { rope_scaling: { rope_type: 'yarn' } },
  { tie_word_embeddings: false },
])('a model that differs by %j gets no library', (difference) => {
  const config = JSON.parse(tinyMlcModel().get('mlc-chat-config.json'));
  expect(chooseLibrary(config).upstreamName).toBe('Qwen3-0.6B-q4f32_1_cs1k-webgpu.wasm');
  Object.assign(config.model_config, difference);
  expect(() => chooseLibrary(config)).toThrow('no web-llm library');
});
