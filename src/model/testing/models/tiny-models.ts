import type { Pass } from '../../runner.ts';
import { Random } from '../random-tensors.ts';
import {
  fusedAttention,
  gemma3,
  gemma4,
  inLayers,
  lfm2,
  llama,
  phi3,
  qwen2,
  qwen3,
  qwen35,
  untied,
  type Size,
} from './family-outlines.ts';
import { changed, type Outline } from './outline.ts';

/** llama.cpp rounds a context up to a multiple of this. */
export const TINY_CONTEXT_SIZE = 256;

/** The base is low and the epsilon high, so that a fault in either shows within a few tokens. */
export const TINY: Size = {
  vocabulary: 37,
  context: 1024,
  layers: 2,
  width: 64,
  feedForward: 96,
  heads: 4,
  keyHeads: 2,
  ropeBase: 100,
  epsilon: 0.02,
};

export const TINY_TOKENS = new Random('tokens').tokens(44, TINY.vocabulary);

/** The logits of the last token of each are recorded. */
export const TINY_PASSES = [0, 3, 41, 42].map((position, index, starts): Pass => ({
  tokens: TINY_TOKENS.slice(position, starts[index + 1]),
  position,
  logitRows: 1,
}));

/** Rows of whole K-quant blocks. */
const WIDE = { ...TINY, width: 256, feedForward: 256 };
const WINDOW = 7;
const DELTA = { keyHeads: 2, valueHeads: 4, headSize: 16 };
const SECTIONS = [3, 3, 2, 0];
const BIASES = {
  attn_q: 64,
  attn_k: 32,
  attn_v: 32,
  attn_output: 64,
  ffn_gate: 96,
  ffn_up: 96,
  ffn_down: 64,
};
const GRANITE_SCALES = { embedding_scale: 3, residual_scale: 0.6, logit_scale: 5, 'attention.scale': 0.4 };
const DRAFTING_BLOCK = {
  'nextn.eh_proj': [64, 128],
  'nextn.enorm': [64],
  'nextn.hnorm': [64],
};

const gemma4Size = { ...TINY, headSize: 32, keyHeads: 1 };
const gemma4Local = { headSize: 16, keyHeads: 2, window: WINDOW };

/** After a change here, record the logits again with record-llama-cpp-logits.ts. */
export const TINY_MODELS: Record<string, Outline> = {
  'llama with a tied head': llama(TINY),
  "llama with its own head and Llama 3's rope": changed(llama(TINY), {
    shapes: { ...untied(TINY), 'rope_freqs.weight': [8] },
  }),
  'llama with every bias and a linear rope': changed(llama(TINY), {
    settings: { 'rope.scaling.type': 'linear', 'rope.scaling.factor': 4 },
    shapes: inLayers(TINY, () =>
      Object.fromEntries(Object.entries(BIASES).map(([name, length]) => [`${name}.bias`, [length]])),
    ),
  }),
  'llama, quantised': changed(llama(WIDE), {
    types: ['Q6_K', 'Q4_K', 'Q8_0', 'Q4_0', 'Q5_K', 'Q5_0', 'IQ4_XS', 'F16'],
  }),

  qwen2: changed(qwen2(TINY), { shapes: untied(TINY) }),
  'qwen2 with fused matrices and biases': changed(qwen2(TINY), {
    shapes: inLayers(TINY, () => ({
      ...fusedAttention(TINY),
      'attn_q.bias': undefined,
      'attn_k.bias': undefined,
      'attn_v.bias': undefined,
      'attn_qkv.bias': [128],
    })),
  }),
  'qwen3 with heads wider than the model': qwen3({ ...TINY, headSize: 32 }),
  'qwen3 with YaRN': changed(qwen3(TINY), {
    settings: {
      'rope.scaling.type': 'yarn',
      'rope.scaling.factor': 4,
      'rope.scaling.original_context_length': 256,
    },
  }),

  'gemma3 past its window': changed(gemma3({ ...TINY, layers: 7, headSize: 32, keyHeads: 1 }, WINDOW), {
    settings: { 'rope.scaling.type': 'linear', 'rope.scaling.factor': 8 },
  }),
  'gemma3 with a stated pattern and a cap': changed(gemma3(TINY, WINDOW), {
    settings: {
      'attention.sliding_window_pattern': [false, true],
      'rope.freq_base_swa': 30,
      final_logit_softcapping: 3,
    },
  }),

  smollm3: llama({ ...TINY, layers: 5 }, 'smollm3'),
  granite: changed(llama(TINY, 'granite'), { settings: GRANITE_SCALES }),
  'granite without rope': changed(llama(TINY, 'granite'), {
    settings: { logit_scale: 2, 'rope.scaling.finetuned': false },
  }),
  "phi3 with LongRoPE's short factors": changed(
    phi3(TINY, { rotated: 16, originalContext: TINY_CONTEXT_SIZE, window: 0 }),
    {
      shapes: untied(TINY),
    },
  ),
  "phi3 with LongRoPE's long factors, on part of each head": phi3(TINY, {
    rotated: 12,
    originalContext: 128,
    window: 1024,
  }),

  lfm2: lfm2({ ...TINY, layers: 4 }, [2]),
  'lfm2 past its window': changed(lfm2(TINY, [0]), { settings: { 'attention.sliding_window': WINDOW } }),
  qwen35: qwen35({ ...TINY, layers: 5, headSize: 32 }, DELTA, SECTIONS),
  'qwen35 with listed layers and a drafting block': changed(
    qwen35(
      { ...TINY, layers: 3, headSize: 32 },
      { keyHeads: 1, valueHeads: 1, headSize: 32 },
      SECTIONS,
      (layer) => layer !== 1,
    ),
    {
      settings: { nextn_predict_layers: 1, 'attention.recurrent_layers': [false, true, false] },
      shapes: {
        ...untied(TINY),
        ...inLayers({ layers: 3 }, (layer) => (layer === 2 ? DRAFTING_BLOCK : {})),
      },
    },
  ),
  'qwen35, quantised': changed(
    qwen35({ ...WIDE, headSize: 64 }, { ...DELTA, headSize: 64 }, SECTIONS, (layer) => layer === 1),
    { settings: { full_attention_interval: 2 }, types: ['Q6_K', 'Q4_0', 'Q4_K', 'Q8_0'] },
  ),

  'gemma4 with shared caches and an embedding for each layer': gemma4(
    { ...gemma4Size, layers: 6 },
    { local: gemma4Local, period: 2, sharingLayers: 2, layerInputWidth: 16 },
  ),
  'gemma4 whose keys are its values': changed(
    gemma4(
      { ...gemma4Size, layers: 3 },
      { local: gemma4Local, period: 3, sharingLayers: 0, layerInputWidth: 0, keysAreValues: true },
    ),
    { settings: { final_logit_softcapping: 3, 'rope.freq_base_swa': 30 } },
  ),
};
