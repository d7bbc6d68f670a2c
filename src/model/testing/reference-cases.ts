import type { TinyCheckpointOptions } from './tiny-checkpoint.ts';

const llama3Rope = {
  rope_type: 'llama3',
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 64,
};

/** The checkpoints whose logits PyTorch computed, into `pytorch-logits.json`. */
export const referenceCases: Record<string, TinyCheckpointOptions> = {
  'llama, float32': {},
  'llama, float16, tied head': { dtype: 'float16', tied: true, seed: 2 },
  'llama 3 rope_scaling, bfloat16': { dtype: 'bfloat16', seed: 3, config: { rope_scaling: llama3Rope } },
  'llama 3 rope_parameters': {
    seed: 4,
    config: { rope_theta: undefined, rope_parameters: { ...llama3Rope, rope_theta: 5000 } },
  },
  'qwen2, bfloat16, sharded': {
    family: 'qwen2',
    dtype: 'bfloat16',
    shards: 3,
    seed: 5,
    config: { sliding_window: 8, use_sliding_window: false },
  },
  'qwen3, float32': { family: 'qwen3', seed: 6 },
  'qwen3, float16, sharded, tied head': { family: 'qwen3', dtype: 'float16', shards: 2, tied: true, seed: 7 },
  'gemma3, a sliding and a scaled layer': {
    family: 'gemma3_text',
    tied: true,
    seed: 8,
    config: {
      layer_types: ['sliding_attention', 'full_attention'],
      sliding_window: 8,
      query_pre_attn_scalar: 48,
      rope_local_base_freq: 50,
      rope_scaling: { rope_type: 'linear', factor: 8 },
    },
  },
  'smollm3, a layer without rope': { family: 'smollm3', layers: 4, seed: 9, config: { pad_token_id: 0 } },
  'granite, four scales': {
    family: 'granite',
    seed: 10,
    config: {
      attention_multiplier: 0.1,
      embedding_multiplier: 3,
      residual_multiplier: 0.6,
      logits_scaling: 1.5,
    },
  },
  'phi3, a window': { family: 'phi3', seed: 11, config: { pad_token_id: 0, sliding_window: 8 } },
  'phi3, a long rope on part of each head': {
    family: 'phi3',
    seed: 12,
    config: {
      pad_token_id: 0,
      partial_rotary_factor: 0.75,
      original_max_position_embeddings: 16,
      rope_scaling: { type: 'longrope', short_factor: [1, 1, 1, 1, 1, 1], long_factor: [1, 2, 3, 5, 8, 13] },
    },
  },
};

export const referenceTokens = Array.from({ length: 40 }, (_, index) => (index * 37 + 11) % 256);

/** Every eighth logit is kept: each one depends on all of the layers' weights. */
export const keptLogits = (logits: Iterable<number>) => [...logits].filter((_, id) => id % 8 === 0);
