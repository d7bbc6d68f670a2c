import { describe, expect, it } from 'vitest';
import { changed, randomWeights } from '../testing/models/outline.ts';
import { TINY_CONTEXT_SIZE, TINY_MODELS } from '../testing/models/tiny-models.ts';
import { buildProgram } from './index.ts';

const firstOf = (family) => Object.values(TINY_MODELS).find(({ architecture }) => architecture === family);
const build = (outline, contextSize = TINY_CONTEXT_SIZE) => buildProgram(randomWeights(outline), contextSize);
const refusal = (code, culprit) =>
  expect.objectContaining({ code, message: expect.stringContaining(culprit) });
const yarn = { 'rope.scaling.type': 'yarn', 'rope.scaling.factor': 4 };

describe('a setting', () => {
  it.each([
    ['llama', 'expert_count', 8],
    ['gemma4', 'expert_count', 128],
    ['qwen3', 'pooling_type', 3],
    ['lfm2', 'attention.causal', false],
    ['llama', 'block_count', 1e9],
    ['llama', 'attention.head_count', 8],
    ['llama', 'attention.key_length', 24],
    ['llama', 'attention.key_length', 1024],
    ['qwen3', 'attention.value_length', 16],
    ['gemma4', 'attention.value_length_swa', 32],
    ['llama', 'rope.dimension_count', 8],
    ['llama', 'rope.scaling.type', 'dynamic'],
    ['llama', 'rope.scaling.alpha', 1000],
    ['qwen3', 'rope.scaling.yarn_beta_fast', 64, yarn],
    ['gemma3', 'rope.scaling.beta_fast', 64, yarn],
    ['qwen3', 'rope.scaling.yarn_attn_factor', 1.5, yarn],
    ['llama', 'attention.sliding_window', 100],
    ['llama', 'attention.scale', 0.5],
    ['llama', 'attention.clamp_kqv', 8],
    ['qwen2', 'attention.max_alibi_bias', 8],
    ['smollm3', 'logit_scale', 4],
    ['phi3', 'embedding_scale', 12],
    ['qwen3', 'final_logit_softcapping', 30],
    ['gemma3', 'attn_logit_softcapping', 50],
    ['gemma3', 'attention.shared_kv_layers', 2],
    ['gemma4', 'embedding_length_per_layer_input', 24],
    ['lfm2', 'shortconv.l_cache', 9],
    ['qwen35', 'ssm.state_size', 256],
    ['qwen35', 'ssm.state_size', 24],
    ['qwen35', 'ssm.inner_size', 128],
    ['qwen35', 'ssm.v_head_reordered', false],
    ['qwen35', 'rope.dimension_sections', [4, 2, 2, 0]],
  ])('%s.%s of %j is not supported', (family, key, value, others = {}) => {
    const outline = changed(firstOf(family), { settings: { ...others, [key]: value } });
    expect(() => build(outline)).toThrow(refusal('model_unsupported', `${family}.${key}`));
  });

  it.each([
    ['llama', 'embedding_length', undefined],
    ['llama', 'block_count', 1.5],
    ['llama', 'attention.head_count_kv', 3],
    ['llama', 'attention.layer_norm_rms_epsilon', NaN],
    ['llama', 'rope.freq_base', -1],
    ['phi3', 'rope.dimension_count', 18],
    ['granite', 'logit_scale', undefined],
    ['lfm2', 'attention.head_count_kv', [0, 0]],
    ['qwen35', 'ssm.group_count', 3],
    ['qwen35', 'attention.recurrent_layers', [true]],
    ['gemma4', 'attention.sliding_window_pattern', undefined],
    ['gemma4', 'attention.shared_kv_layers', 5],
  ])('%s.%s of %j is damage', (family, key, value) => {
    const outline = changed(firstOf(family), { settings: { [key]: value } });
    expect(() => build(outline)).toThrow(refusal('model_damaged', `${family}.${key}`));
  });

  it('is let pass when it changes nothing', () => {
    const settings = {
      expert_count: 0,
      logit_scale: 1,
      attn_logit_softcapping: 0,
      'attention.sliding_window': 100,
    };
    const [plain, idle] = [{}, { settings }].map((change) => build(changed(firstOf('llama'), change), 100));
    expect(JSON.stringify(idle)).toBe(JSON.stringify(plain));
  });
});

describe('a tensor', () => {
  it.each([
    ['llama', 'blk.0.attn_q_norm.weight'],
    ['llama', 'blk.0.attn_norm.bias'],
    ['llama', 'blk.1.attn_sinks.weight'],
    ['llama', 'blk.2.attn_norm.weight'],
    ['qwen35', 'blk.0.ffn_down.scale'],
    ['phi3', 'blk.0.ffn_gate_inp.weight'],
    ['lfm2', 'dense_2.weight'],
  ])('that %s has no use for is named: %s', (family, name) => {
    const outline = changed(firstOf(family), { shapes: { [name]: [64] } });
    expect(() => build(outline)).toThrow(refusal('model_unsupported', name));
  });

  it.each(Object.entries(TINY_MODELS))('of the wrong shape is named, in %s', (_, outline) => {
    const inUse = JSON.stringify(build(outline));
    const shapes = Object.entries(outline.shapes).filter(([name]) => inUse.includes(`"${name}"`));
    expect(shapes.length).toBeGreaterThan(10);
    for (const [name, shape] of shapes) {
      const wider = changed(outline, { shapes: { [name]: shape.with(-1, shape.at(-1) + 256) } });
      expect(() => build(wider)).toThrow(refusal('model_damaged', name));
    }
  });

  it.each([
    ['llama', 'blk.1.ffn_down.weight'],
    ['phi3', 'rope_factors_short.weight'],
    ['qwen35', 'blk.0.ssm_a'],
    ['gemma4', 'per_layer_token_embd.weight'],
    ['gemma4', 'rope_freqs.weight'],
  ])('that %s lacks is named: %s', (family, name) => {
    const outline = changed(firstOf(family), { shapes: { [name]: undefined } });
    expect(() => build(outline)).toThrow(refusal('model_damaged', name));
  });
});

it.each(['mamba', 'constructor'])('names the architectures that run in place of %s', (architecture) => {
  expect(() => build({ ...firstOf('llama'), architecture })).toThrow(
    refusal('model_unsupported', `"${architecture}", and Bridle runs llama, qwen2`),
  );
});
