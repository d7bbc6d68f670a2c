import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TINY_END_TOKEN, tinyTokenizerConfig, tinyTokenizerJson } from './tiny-tokenizer.ts';
import { writeSafetensors, type Dtype, type NamedTensor } from './write-safetensors.ts';

export interface TinyCheckpointOptions {
  family?: 'llama' | 'qwen2' | 'qwen3' | 'gemma3_text' | 'smollm3' | 'granite' | 'phi3';
  layers?: number;
  dtype?: Dtype;
  shards?: number;
  /** Whether the head is the embedding matrix. */
  tied?: boolean;
  seed?: number;
  /** Laid over `config.json`. The weights keep their shapes. */
  config?: Record<string, unknown>;
}

/** Larger than the tokenizer, as in real models. */
const VOCABULARY = 288;
const [HIDDEN, FEED_FORWARD, HEADS, KEY_VALUE_HEADS] = [64, 96, 4, 2];
const NORMALISES_HEADS = ['qwen3', 'gemma3_text'];

/** The files, by name, of a small model with seeded random weights. */
export function tinyCheckpoint(options: TinyCheckpointOptions = {}): Map<string, Buffer> {
  const { family = 'llama', layers = 2, dtype = 'float32', shards = 1, tied = false, seed = 1 } = options;
  const headSize = NORMALISES_HEADS.includes(family) ? 32 : HIDDEN / HEADS;
  const files = new Map<string, Buffer>();
  const addJson = (name: string, value: object) => files.set(name, Buffer.from(JSON.stringify(value)));

  addJson('config.json', {
    model_type: family,
    vocab_size: VOCABULARY,
    hidden_size: HIDDEN,
    intermediate_size: FEED_FORWARD,
    num_hidden_layers: layers,
    num_attention_heads: HEADS,
    num_key_value_heads: KEY_VALUE_HEADS,
    ...(NORMALISES_HEADS.includes(family) && { head_dim: headSize }),
    max_position_embeddings: 512,
    rms_norm_eps: 1e-5,
    rope_theta: 1000,
    tie_word_embeddings: tied,
    eos_token_id: TINY_END_TOKEN,
    dtype,
    ...options.config,
  });
  addJson('tokenizer.json', tinyTokenizerJson());
  addJson('tokenizer_config.json', tinyTokenizerConfig);

  const tensors = randomTensors(
    tensorShapes(family, layers, headSize, tied),
    seed,
    family === 'gemma3_text' ? 0 : 1,
  );
  const shardOf = (index: number) =>
    shards === 1 ? 'model.safetensors' : `model-${(index % shards) + 1}-of-${shards}.safetensors`;
  for (let shard = 0; shard < shards; shard++) {
    const held = tensors.filter((_, index) => index % shards === shard);
    files.set(shardOf(shard), writeSafetensors(held, dtype));
  }
  if (shards > 1) {
    const weightMap = Object.fromEntries(tensors.map(({ name }, index) => [name, shardOf(index)]));
    addJson('model.safetensors.index.json', { metadata: {}, weight_map: weightMap });
  }
  return files;
}

/** Writes the checkpoint into `folder`, and returns `folder`. */
export async function writeTinyCheckpoint(folder: string, options?: TinyCheckpointOptions): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of tinyCheckpoint(options)) await writeFile(join(folder, name), bytes);
  return folder;
}

function tensorShapes(family: string, layers: number, headSize: number, tied: boolean): [string, number[]][] {
  const [queries, keys] = [HEADS * headSize, KEY_VALUE_HEADS * headSize];
  const layerShapes = Object.entries<number[]>({
    'input_layernorm.weight': [HIDDEN],
    ...(family === 'phi3'
      ? { 'self_attn.qkv_proj.weight': [queries + 2 * keys, HIDDEN] }
      : {
          'self_attn.q_proj.weight': [queries, HIDDEN],
          'self_attn.k_proj.weight': [keys, HIDDEN],
          'self_attn.v_proj.weight': [keys, HIDDEN],
        }),
    'self_attn.o_proj.weight': [HIDDEN, queries],
    'post_attention_layernorm.weight': [HIDDEN],
    ...(family === 'phi3'
      ? { 'mlp.gate_up_proj.weight': [2 * FEED_FORWARD, HIDDEN] }
      : { 'mlp.gate_proj.weight': [FEED_FORWARD, HIDDEN], 'mlp.up_proj.weight': [FEED_FORWARD, HIDDEN] }),
    'mlp.down_proj.weight': [HIDDEN, FEED_FORWARD],
    ...(family === 'qwen2' && {
      'self_attn.q_proj.bias': [queries],
      'self_attn.k_proj.bias': [keys],
      'self_attn.v_proj.bias': [keys],
    }),
    ...(NORMALISES_HEADS.includes(family) && {
      'self_attn.q_norm.weight': [headSize],
      'self_attn.k_norm.weight': [headSize],
    }),
    ...(family === 'gemma3_text' && {
      'pre_feedforward_layernorm.weight': [HIDDEN],
      'post_feedforward_layernorm.weight': [HIDDEN],
    }),
  });
  const shapes: [string, number[]][] = [['model.embed_tokens.weight', [VOCABULARY, HIDDEN]]];
  for (let layer = 0; layer < layers; layer++) {
    for (const [name, shape] of layerShapes) shapes.push([`model.layers.${layer}.${name}`, shape]);
  }
  shapes.push(['model.norm.weight', [HIDDEN]]);
  if (!tied) shapes.push(['lm_head.weight', [VOCABULARY, HIDDEN]]);
  return shapes;
}

/** Gemma stores each gain less one. */
function randomTensors(shapes: [string, number[]][], seed: number, usualGain: number): NamedTensor[] {
  let state = seed;
  const nextSigned = () => (state = (Math.imul(state, 1664525) + 1013904223) | 0) / 2 ** 31;
  return shapes.map(([name, shape]) => {
    const centre = name.includes('norm') ? usualGain : 0;
    const length = shape.reduce((product, size) => product * size);
    return { name, shape, values: Float32Array.from({ length }, () => centre + nextSigned() / 4) };
  });
}
