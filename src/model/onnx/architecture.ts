import { EngineError } from '../../errors/engine-error.ts';
import type { JsonObject } from '../../hub/model-folder.ts';
import { readRope, type Rope } from './rope.ts';
import { positiveNumber, unsupported } from './config-fields.ts';

/** The shape of a decoder, from its `config.json`. */
export interface Architecture {
  vocabularySize: number;
  hiddenSize: number;
  feedForwardSize: number;
  layerCount: number;
  headCount: number;
  keyValueHeadCount: number;
  headSize: number;
  /** Whether each head's queries and keys are normalised, as in Qwen3. */
  normalisesHeads: boolean;
  normEpsilon: number;
  tiedHead: boolean;
  maxPositions: number;
  rope: Rope;
}

const FAMILIES = ['llama', 'qwen2', 'qwen3'];
const ROTARY_KERNEL_WIDTH = 16;

/** Refuses whatever the graph would not compute exactly. */
export function readArchitecture(config: JsonObject): Architecture {
  refuseVariants(config);
  const count = (name: string, fallback?: number): number => {
    const value = positiveNumber(config, name, fallback);
    if (Number.isInteger(value)) return value;
    throw new EngineError('model_damaged', `config.json has ${name} ${value}. Correct it to a whole number.`);
  };
  const hiddenSize = count('hidden_size');
  const headCount = count('num_attention_heads');
  const isQwen3 = config.model_type === 'qwen3';
  const headSize = count('head_dim', isQwen3 ? 128 : Math.floor(hiddenSize / headCount));
  if (headSize % ROTARY_KERNEL_WIDTH !== 0) {
    throw unsupported(`its head size, ${headSize}, is not a multiple of ${ROTARY_KERNEL_WIDTH}`);
  }
  return {
    vocabularySize: count('vocab_size'),
    hiddenSize,
    feedForwardSize: count('intermediate_size'),
    layerCount: count('num_hidden_layers'),
    headCount,
    keyValueHeadCount: count('num_key_value_heads', headCount),
    headSize,
    normalisesHeads: isQwen3,
    normEpsilon: positiveNumber(config, 'rms_norm_eps', 1e-6),
    tiedHead: config.tie_word_embeddings === true,
    maxPositions: count('max_position_embeddings', config.model_type === 'llama' ? 2048 : 32_768),
    rope: readRope(config),
  };
}

function refuseVariants(config: JsonObject): void {
  const { model_type: family, hidden_act: activation = 'silu', layer_types: layerTypes } = config;
  if (!FAMILIES.includes(family as string)) throw unsupported(`its model_type is ${JSON.stringify(family)}`);
  if (config.quantization_config || config.quantization) throw unsupported('it is already quantised');
  if (activation !== 'silu') throw unsupported(`its hidden_act is ${JSON.stringify(activation)}`);

  const classes = [config.architectures].flat().filter((name) => typeof name === 'string');
  if (classes.some((name) => /For(?!CausalLM)[A-Z]/.test(name))) {
    throw unsupported(`it is a ${classes.join(', ')}, which does not generate text`);
  }
  // Qwen configurations state a sliding_window even when it is off.
  const slides = Array.isArray(layerTypes)
    ? layerTypes.some((type) => type !== 'full_attention')
    : config.use_sliding_window;
  if (slides) throw unsupported('it uses sliding-window attention');
}

/** The weights in all the layers' matrices, and in the embedding, whose size the head shares. */
export function countWeights(model: Architecture): { layers: number; embedding: number } {
  const attention = 2 * (model.headCount + model.keyValueHeadCount) * model.headSize;
  return {
    layers: model.layerCount * model.hiddenSize * (attention + 3 * model.feedForwardSize),
    embedding: model.vocabularySize * model.hiddenSize,
  };
}
