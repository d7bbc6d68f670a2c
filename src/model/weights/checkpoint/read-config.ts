import type { JsonObject } from '../../../hub/model-folder.ts';
import type { Tensor } from '../tensor.ts';
import { positiveNumber, unsupported, wholeNumber } from './config-fields.ts';
import { FAMILIES } from './families.ts';
import { readRope } from './rope.ts';
import { readShape } from './shape.ts';
import { planTensors, type PlannedTensor } from './tensor-plan.ts';

/** What a `config.json` says of a checkpoint, in GGUF's terms. */
export interface CheckpointPlan {
  /** By whole key. */
  settings: Map<string, unknown>;
  stored: PlannedTensor[];
  computed: Tensor[];
}

/** Refuses whatever would not be computed exactly. */
export function readConfig(stated: JsonObject): CheckpointPlan {
  const family = FAMILIES.get(stated.model_type);
  if (!family) throw unsupported(`its model_type is ${JSON.stringify(stated.model_type)}`);
  if (stated.quantization_config || stated.quantization) throw unsupported('it is already quantised');
  const classes = [stated.architectures].flat().filter((name) => typeof name === 'string');
  if (classes.some((name) => /For(?!CausalLM)[A-Z]/.test(name))) {
    throw unsupported(`it is a ${classes.join(', ')}, which does not generate text`);
  }

  const config = { ...stated };
  for (const [name, value] of Object.entries(family.defaults)) config[name] ??= value;
  const shape = readShape(config);
  const rope = readRope(config, family, shape.headSize);
  const settings = Object.entries({
    vocab_size: shape.vocabularySize,
    block_count: shape.layerCount,
    context_length: wholeNumber(config, 'max_position_embeddings'),
    embedding_length: shape.hiddenSize,
    feed_forward_length: shape.feedForwardSize,
    'attention.head_count': shape.headCount,
    'attention.head_count_kv': shape.keyValueHeadCount,
    'attention.key_length': shape.headSize,
    'attention.value_length': shape.headSize,
    'attention.layer_norm_rms_epsilon': positiveNumber(config, 'rms_norm_eps', 1e-6),
    ...rope.settings,
    ...family.settings(config, shape),
  }).map(([key, value]) => [`${family.architecture}.${key}`, value] as const);
  return {
    settings: new Map<string, unknown>([['general.architecture', family.architecture], ...settings]),
    stored: planTensors(family, shape, config.tie_word_embeddings === true),
    computed: rope.tensors,
  };
}

/** From `config.json` and `generation_config.json`, each of which may give one id or several. */
export function checkpointEndTokens(configs: (JsonObject | undefined)[]): number[] {
  const ids = configs.flatMap((config) => config?.eos_token_id);
  return [...new Set(ids.filter((id) => typeof id === 'number'))];
}
