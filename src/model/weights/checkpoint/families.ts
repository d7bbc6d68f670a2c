import { isRecord } from '../../../request/is-record.ts';
import type { JsonObject } from '../../../hub/model-folder.ts';
import { listOf, positiveNumber, unsupported, wholeNumber } from './config-fields.ts';
import type { Shape } from './shape.ts';

/** How a `model_type`'s checkpoints differ from the GGUF files that are made of them. */
export interface Family {
  /** Its `general.architecture`. */
  architecture: string;
  /** What transformers assumes where a config is silent. */
  defaults: JsonObject;
  /** Besides 'default'. */
  ropeTypes: string[];
  rotatesPart?: boolean;
  /** A checkpoint's rope pairs the halves of a head. These families' GGUF files pair neighbours. */
  pairsNeighbours?: boolean;
  normalisesHeads?: boolean;
  /** Queries, keys and values are one matrix, and so are the gate and what it gates. */
  fusesMatrices?: boolean;
  /** Gemma also normalises each branch's output, and stores every gain less one. */
  hasGemmaNorms?: boolean;
  /** The keys that only it has, without the architecture's name. Refuses what they cannot say. */
  settings(config: JsonObject, shape: Shape): JsonObject;
}

function plainSettings(config: JsonObject): JsonObject {
  const { hidden_act: activation = 'silu', layer_types: layerTypes } = config;
  if (activation !== 'silu') throw unsupported(`its hidden_act is ${JSON.stringify(activation)}`);
  // Qwen configurations state a sliding_window even when it is off.
  const slides = Array.isArray(layerTypes)
    ? layerTypes.some((type) => type !== 'full_attention')
    : config.use_sliding_window;
  if (slides) throw unsupported('it uses sliding-window attention');
  return {};
}

function gemma3Settings(config: JsonObject, { layerCount }: Shape): JsonObject {
  const { hidden_activation: activation = 'gelu_pytorch_tanh', rope_parameters: ropes } = config;
  if (activation !== 'gelu_pytorch_tanh')
    throw unsupported(`its hidden_activation is ${JSON.stringify(activation)}`);
  if (config.use_bidirectional_attention) throw unsupported('it makes embeddings, not text');
  const localRope = isRecord(ropes) && isRecord(ropes.sliding_attention) ? ropes.sliding_attention : {};
  if ((localRope.rope_type ?? 'default') !== 'default')
    throw unsupported('it scales the rope of its sliding layers');
  const period = wholeNumber(config, 'sliding_window_pattern', 6);
  const layerTypes = listOf(config, 'layer_types', layerCount);
  return {
    'attention.scale': positiveNumber(config, 'query_pre_attn_scalar', 256) ** -0.5,
    'attention.sliding_window': wholeNumber(config, 'sliding_window', 4096),
    'attention.sliding_window_pattern': Array.from({ length: layerCount }, (_, layer) =>
      layerTypes ? layerTypes[layer] === 'sliding_attention' : (layer + 1) % period !== 0,
    ),
    'rope.freq_base_swa': positiveNumber(
      localRope,
      'rope_theta',
      positiveNumber(config, 'rope_local_base_freq', 1e4),
    ),
    final_logit_softcapping: config.final_logit_softcapping
      ? positiveNumber(config, 'final_logit_softcapping')
      : undefined,
  };
}

/** A GGUF has no key for the layers without rope: they are every fourth. */
function smollm3Settings(config: JsonObject, { layerCount }: Shape): JsonObject {
  const period = wholeNumber(config, 'no_rope_layer_interval', 4);
  const hasRope = listOf(config, 'no_rope_layers', layerCount);
  const isUsual = hasRope ? hasRope.every((has, layer) => !has === ((layer + 1) % 4 === 0)) : period === 4;
  if (!isUsual) throw unsupported('its layers without rope are not every fourth');
  return plainSettings(config);
}

function graniteSettings(config: JsonObject): JsonObject {
  return {
    ...plainSettings(config),
    'attention.scale': positiveNumber(config, 'attention_multiplier', 1),
    embedding_scale: positiveNumber(config, 'embedding_multiplier', 1),
    residual_scale: positiveNumber(config, 'residual_multiplier', 1),
    logit_scale: positiveNumber(config, 'logits_scaling', 1),
  };
}

function phi3Settings(config: JsonObject): JsonObject {
  return {
    ...plainSettings(config),
    'attention.sliding_window': config.sliding_window ? wholeNumber(config, 'sliding_window') : undefined,
  };
}

const plain = { ropeTypes: ['linear', 'llama3'], settings: plainSettings };

/** By `model_type`. */
export const FAMILIES = new Map<unknown, Family>(
  Object.entries({
    llama: {
      ...plain,
      architecture: 'llama',
      defaults: { max_position_embeddings: 2048 },
      pairsNeighbours: true,
    },
    qwen2: { ...plain, architecture: 'qwen2', defaults: { max_position_embeddings: 32_768 } },
    qwen3: {
      ...plain,
      architecture: 'qwen3',
      defaults: { max_position_embeddings: 32_768, head_dim: 128 },
      normalisesHeads: true,
    },
    gemma3_text: {
      architecture: 'gemma3',
      defaults: {
        max_position_embeddings: 131_072,
        head_dim: 256,
        num_key_value_heads: 4,
        rope_theta: 1e6,
        tie_word_embeddings: true,
      },
      ropeTypes: ['linear'],
      normalisesHeads: true,
      hasGemmaNorms: true,
      settings: gemma3Settings,
    },
    smollm3: {
      ...plain,
      architecture: 'smollm3',
      defaults: {
        max_position_embeddings: 32_768,
        num_key_value_heads: 4,
        rope_theta: 2e6,
        tie_word_embeddings: true,
      },
      pairsNeighbours: true,
      settings: smollm3Settings,
    },
    granite: {
      ...plain,
      architecture: 'granite',
      defaults: { max_position_embeddings: 2048 },
      pairsNeighbours: true,
      settings: graniteSettings,
    },
    phi3: {
      architecture: 'phi3',
      defaults: { max_position_embeddings: 4096, original_max_position_embeddings: 4096, rms_norm_eps: 1e-5 },
      ropeTypes: ['longrope'],
      rotatesPart: true,
      fusesMatrices: true,
      settings: phi3Settings,
    },
  }),
);
