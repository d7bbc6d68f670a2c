// Each family's keys and tensors as llama.cpp's converter writes them. The families' own code is not consulted.
import type { Outline, Shapes } from './outline.ts';

export interface Size {
  vocabulary: number;
  context: number;
  layers: number;
  width: number;
  feedForward: number;
  heads: number;
  keyHeads: number;
  /** Stated in the file only if given. */
  headSize?: number;
  ropeBase: number;
  epsilon: number;
}

const headSizeOf = ({ headSize, width, heads }: Size) => headSize ?? width / heads;

const eachLayer = <T>({ layers }: Pick<Size, 'layers'>, valueOf: (layer: number) => T) =>
  Array.from({ length: layers }, (_, layer) => valueOf(layer));

/** Names get `.weight`, unless they end otherwise. */
export function inLayers(size: Pick<Size, 'layers'>, shapesOf: (layer: number) => Shapes): Shapes {
  const entries = eachLayer(size, (layer) =>
    Object.entries(shapesOf(layer)).map(([name, shape]) => [
      `blk.${layer}.${name}${/\.bias$|^ssm_a$/.test(name) ? '' : '.weight'}`,
      shape,
    ]),
  );
  return Object.fromEntries(entries.flat());
}

function outline(
  architecture: string,
  size: Size,
  layerOf: (layer: number) => Shapes,
  { settings, shapes }: Partial<Outline> = {},
): Outline {
  return {
    architecture,
    settings: {
      block_count: size.layers,
      context_length: size.context,
      embedding_length: size.width,
      feed_forward_length: size.feedForward,
      'attention.head_count': size.heads,
      'attention.head_count_kv': size.keyHeads,
      'attention.key_length': size.headSize,
      'attention.value_length': size.headSize,
      'attention.layer_norm_rms_epsilon': size.epsilon,
      'rope.freq_base': size.ropeBase,
      ...settings,
    },
    shapes: {
      'token_embd.weight': [size.vocabulary, size.width],
      'output_norm.weight': [size.width],
      ...inLayers(size, (layer) => ({ attn_norm: [size.width], ...feedForward(size), ...layerOf(layer) })),
      ...shapes,
    },
  };
}

const feedForward = ({ width, feedForward: inner }: Size) => ({
  ffn_norm: [width],
  ffn_gate: [inner, width],
  ffn_up: [inner, width],
  ffn_down: [width, inner],
});

function attention(size: Size) {
  const [queries, keys] = [size.heads, size.keyHeads].map((heads) => heads * headSizeOf(size));
  const { width } = size;
  return {
    attn_q: [queries, width],
    attn_k: [keys, width],
    attn_v: [keys, width],
    attn_output: [width, queries],
  };
}

const normalisedAttention = (size: Size) => ({
  ...attention(size),
  attn_q_norm: [headSizeOf(size)],
  attn_k_norm: [headSizeOf(size)],
});

const gemmaLayer = (size: Size) => ({
  ...normalisedAttention(size),
  ...feedForward(size),
  post_attention_norm: [size.width],
  post_ffw_norm: [size.width],
});

export function fusedAttention(size: Size): Shapes {
  const attn_qkv = [(size.heads + 2 * size.keyHeads) * headSizeOf(size), size.width];
  return { ...attention(size), attn_q: undefined, attn_k: undefined, attn_v: undefined, attn_qkv };
}

export const untied = ({ vocabulary, width }: Size) => ({ 'output.weight': [vocabulary, width] });

export const llama = (size: Size, architecture = 'llama') =>
  outline(architecture, size, () => attention(size), {
    settings: { vocab_size: size.vocabulary, 'rope.dimension_count': headSizeOf(size) },
  });

export function qwen2(size: Size) {
  const [queries, keys] = [size.heads, size.keyHeads].map((heads) => [heads * headSizeOf(size)]);
  const biases = { 'attn_q.bias': queries, 'attn_k.bias': keys, 'attn_v.bias': keys };
  return outline('qwen2', size, () => ({ ...attention(size), ...biases }));
}

export const qwen3 = (size: Size) => outline('qwen3', size, () => normalisedAttention(size));

export const gemma3 = (size: Size, window: number) =>
  outline('gemma3', size, () => gemmaLayer(size), { settings: { 'attention.sliding_window': window } });

export function phi3(size: Size, { rotated, originalContext, window }: Record<string, number>) {
  const isLong = size.context > originalContext;
  const factors = isLong ? [rotated / 2] : undefined;
  const layer = { ...fusedAttention(size), ffn_gate: undefined, ffn_up: [2 * size.feedForward, size.width] };
  return outline('phi3', size, () => layer, {
    settings: {
      'attention.sliding_window': window,
      'rope.dimension_count': rotated,
      'rope.scaling.original_context_length': originalContext,
      'rope.scaling.attn_factor': isLong ? 1.19 : undefined,
    },
    shapes: { 'rope_factors_long.weight': factors, 'rope_factors_short.weight': factors },
  });
}

export function lfm2(size: Size, attending: number[]) {
  const { width } = size;
  const convolution = {
    'shortconv.conv': [width, 3],
    'shortconv.in_proj': [3 * width, width],
    'shortconv.out_proj': [width, width],
  };
  return outline(
    'lfm2',
    size,
    (layer) => (attending.includes(layer) ? normalisedAttention(size) : convolution),
    {
      settings: {
        'attention.head_count_kv': eachLayer(size, (layer) =>
          attending.includes(layer) ? size.keyHeads : 0,
        ),
        'shortconv.l_cache': 3,
      },
      shapes: { 'output_norm.weight': undefined, 'token_embd_norm.weight': [width] },
    },
  );
}

export function qwen35(
  size: Size,
  delta: { keyHeads: number; valueHeads: number; headSize: number },
  sections: number[],
  attends = (layer: number) => layer % 4 === 3,
) {
  const { width } = size;
  const { keyHeads, valueHeads, headSize } = delta;
  const [channels, values] = [(2 * keyHeads + valueHeads) * headSize, valueHeads * headSize];
  const deltaNet = {
    attn_qkv: [channels, width],
    attn_gate: [values, width],
    ssm_conv1d: [channels, 4],
    'ssm_dt.bias': [valueHeads],
    ssm_a: [valueHeads],
    ssm_alpha: [valueHeads, width],
    ssm_beta: [valueHeads, width],
    ssm_norm: [headSize],
    ssm_out: [width, values],
  };
  const gated = { ...normalisedAttention(size), attn_q: [2 * size.heads * headSizeOf(size), width] };
  const norms = { ffn_norm: undefined, post_attention_norm: [width] };
  return outline('qwen35', size, (layer) => ({ ...(attends(layer) ? gated : deltaNet), ...norms }), {
    settings: {
      full_attention_interval: 4,
      'rope.dimension_count': 2 * sections.reduce((sum, pairs) => sum + pairs),
      'rope.dimension_sections': sections,
      'ssm.conv_kernel': 4,
      'ssm.state_size': headSize,
      'ssm.group_count': keyHeads,
      'ssm.time_step_rank': valueHeads,
      'ssm.inner_size': values,
    },
  });
}

interface Gemma4Options {
  /** Of the layers with a window. */
  local: Pick<Size, 'headSize' | 'keyHeads'> & { window: number };
  /** One layer in so many is global. */
  period: number;
  /** They have feed-forward layers of twice the width. */
  sharingLayers: number;
  layerInputWidth: number;
  keysAreValues?: boolean;
}

export function gemma4(size: Size, options: Gemma4Options) {
  const { local, period, sharingLayers, layerInputWidth, keysAreValues } = options;
  const { width, layers } = size;
  const isLocal = (layer: number) => (layer + 1) % period !== 0;
  const sizeOf = (layer: number) => ({
    ...size,
    ...(isLocal(layer) && local),
    feedForward: size.feedForward * (layer < layers - sharingLayers ? 1 : 2),
  });
  const hasInputs = layerInputWidth > 0;
  const layerOf = (layer: number) => ({
    ...gemmaLayer(sizeOf(layer)),
    ...(keysAreValues && !isLocal(layer) && { attn_v: undefined }),
    ...(hasInputs && {
      inp_gate: [layerInputWidth, width],
      proj: [width, layerInputWidth],
      post_norm: [width],
    }),
    layer_output_scale: [1],
  });
  return outline('gemma4', size, layerOf, {
    settings: {
      feed_forward_length: eachLayer(size, (layer) => sizeOf(layer).feedForward),
      embedding_length_per_layer_input: layerInputWidth,
      final_logit_softcapping: 30,
      'attention.head_count_kv': eachLayer(size, (layer) => sizeOf(layer).keyHeads),
      'attention.key_length_swa': local.headSize,
      'attention.value_length_swa': local.headSize,
      'attention.sliding_window': local.window,
      'attention.sliding_window_pattern': eachLayer(size, isLocal),
      'attention.shared_kv_layers': sharingLayers,
      'rope.dimension_count': size.headSize,
      'rope.dimension_count_swa': local.headSize,
      'rope.freq_base_swa': 10_000,
    },
    shapes: {
      'rope_freqs.weight': [headSizeOf(size) / 2],
      ...(hasInputs && {
        'per_layer_token_embd.weight': [size.vocabulary, layers * layerInputWidth],
        'per_layer_model_proj.weight': [layers * layerInputWidth, width],
        'per_layer_proj_norm.weight': [layerInputWidth],
      }),
    },
  });
}
