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
  { rms_norm_eps: 1e-5 },
  { head_dim: 64 },
  { attention_bias: true },
  { hidden_act: 'gelu' },
])('a model that differs by %j gets no library', (difference) => {
  const config = JSON.parse(tinyMlcModel().get('mlc-chat-config.json'));
  expect(chooseLibrary(config).upstreamName).toBe('Qwen3-0.6B-q4f32_1_cs1k-webgpu.wasm');
  Object.assign(config.model_config, difference);
  expect(() => chooseLibrary(config)).toThrow('no web-llm library');
});

test('a Llama gets its library only with the same rope scaling', () => {
  const libraryFor = (factor) =>
    chooseLibrary({
      model_type: 'llama',
      quantization: 'q4f16_1',
      model_config: {
        num_hidden_layers: 16,
        hidden_size: 2048,
        intermediate_size: 8192,
        num_attention_heads: 32,
        num_key_value_heads: 8,
        vocab_size: 128256,
        position_embedding_base: 500000,
        rms_norm_eps: 1e-5,
        tie_word_embeddings: true,
        rope_scaling: {
          rope_type: 'llama3',
          factor,
          low_freq_factor: 1,
          high_freq_factor: 4,
          original_max_position_embeddings: 8192,
        },
      },
    });
  expect(libraryFor(32).upstreamName).toContain('Llama-3.2-1B');
  expect(() => libraryFor(8)).toThrow('no web-llm library');
});
