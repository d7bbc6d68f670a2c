import { tinyTokenizerJson } from './tiny-tokenizer.ts';

export const EMPTY_WASM = Buffer.from('\0asm\x01\0\0\0');
export const TINY_MLC_LIBRARY = 'v0_2_86-Qwen3-0.6B-q4f32_1_cs1k-webgpu.wasm';

const json = (value: object) => Buffer.from(JSON.stringify(value));

/** The files of a fine-tune in Qwen3-0.6B's shape, with its library beside it. They download but cannot run. */
export function tinyMlcModel(changes: object = {}): Map<string, Buffer> {
  const shards = ['params_shard_0.bin', 'params_shard_1.bin'];
  const config = {
    model_type: 'qwen3',
    quantization: 'q4f32_1',
    model_config: {
      num_hidden_layers: 28,
      hidden_size: 1024,
      intermediate_size: 3072,
      num_attention_heads: 16,
      num_key_value_heads: 8,
      head_dim: 128,
      rms_norm_eps: 1e-6,
      vocab_size: 151936,
      rope_theta: 1e6,
      tie_word_embeddings: true,
    },
    vocab_size: 3,
    context_window_size: 8192,
    tokenizer_files: ['tokenizer.json'],
    ...changes,
  };
  return new Map([
    ['mlc-chat-config.json', json(config)],
    ['tokenizer.json', json(tinyTokenizerJson())],
    ['tensor-cache.json', json({ records: shards.map((dataPath) => ({ dataPath, nbytes: 64 })) })],
    [TINY_MLC_LIBRARY, EMPTY_WASM],
    ...shards.map((name) => [name, Buffer.alloc(64, 1)] as const),
  ]);
}
