import type { Family } from './families.ts';
import type { Shape } from './shape.ts';

/** A tensor that a checkpoint should hold, and what a GGUF makes of it. */
export interface PlannedTensor {
  /** Its name in the checkpoint. */
  source: string;
  /** Its name in a GGUF. */
  name: string;
  /** Rows and columns, or a vector's length. */
  shape: number[];
  /** Used if the checkpoint has it: a bias, or a head that may be the embedding. */
  isOptional?: boolean;
  /** Each head of this many rows, or entries of a bias, has its two halves interleaved. */
  interleavedHeadSize?: number;
  /** Added to every entry of a vector. */
  shift?: number;
}

export function planTensors(family: Family, shape: Shape, hasTiedHead: boolean): PlannedTensor[] {
  const table = [shape.vocabularySize, shape.hiddenSize];
  const layer = planLayer(family, shape);
  const inLayer = (tensor: PlannedTensor, index: number): PlannedTensor => ({
    ...tensor,
    source: `model.layers.${index}.${tensor.source}`,
    name: `blk.${index}.${tensor.name}`,
  });
  return [
    { source: 'model.embed_tokens.weight', name: 'token_embd.weight', shape: table },
    ...Array.from({ length: shape.layerCount }, (_, index) =>
      layer.map((each) => inLayer(each, index)),
    ).flat(),
    gain(family, 'model.norm', 'output_norm', shape.hiddenSize),
    { source: 'lm_head.weight', name: 'output.weight', shape: table, isOptional: hasTiedHead },
  ];
}

function gain(family: Family, source: string, name: string, size: number): PlannedTensor {
  return {
    source: `${source}.weight`,
    name: `${name}.weight`,
    shape: [size],
    shift: family.hasGemmaNorms ? 1 : 0,
  };
}

function linear(
  source: string,
  name: string,
  shape: number[],
  interleavedHeadSize?: number,
): PlannedTensor[] {
  return [
    { source: `${source}.weight`, name: `${name}.weight`, shape, interleavedHeadSize },
    {
      source: `${source}.bias`,
      name: `${name}.bias`,
      shape: [shape[0]],
      interleavedHeadSize,
      isOptional: true,
    },
  ];
}

function planLayer(family: Family, shape: Shape): PlannedTensor[] {
  const { hiddenSize: hidden, feedForwardSize: inner, headSize } = shape;
  const [queries, keys] = [shape.headCount * headSize, shape.keyValueHeadCount * headSize];
  const interleaved = family.pairsNeighbours ? headSize : undefined;
  const inputs = family.fusesMatrices
    ? [
        linear('self_attn.qkv_proj', 'attn_qkv', [queries + 2 * keys, hidden]),
        linear('mlp.gate_up_proj', 'ffn_up', [2 * inner, hidden]),
      ]
    : [
        linear('self_attn.q_proj', 'attn_q', [queries, hidden], interleaved),
        linear('self_attn.k_proj', 'attn_k', [keys, hidden], interleaved),
        linear('self_attn.v_proj', 'attn_v', [keys, hidden]),
        linear('mlp.gate_proj', 'ffn_gate', [inner, hidden]),
        linear('mlp.up_proj', 'ffn_up', [inner, hidden]),
      ];
  const laterNorms = family.hasGemmaNorms
    ? [
        gain(family, 'post_attention_layernorm', 'post_attention_norm', hidden),
        gain(family, 'pre_feedforward_layernorm', 'ffn_norm', hidden),
        gain(family, 'post_feedforward_layernorm', 'post_ffw_norm', hidden),
      ]
    : [gain(family, 'post_attention_layernorm', 'ffn_norm', hidden)];
  const headNorms = (family.normalisesHeads ? ['q', 'k'] : []).map((part) =>
    gain(family, `self_attn.${part}_norm`, `attn_${part}_norm`, headSize),
  );
  return [
    gain(family, 'input_layernorm', 'attn_norm', hidden),
    ...inputs.flat(),
    ...linear('self_attn.o_proj', 'attn_output', [hidden, queries]),
    ...linear('mlp.down_proj', 'ffn_down', [hidden, inner]),
    ...laterNorms,
    ...headNorms,
  ];
}
