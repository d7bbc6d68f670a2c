import type { Architecture } from './architecture.ts';
import type { Checkpoint } from './checkpoint.ts';
import { GraphBuilder, type Graph } from './graph-builder.ts';
import { BLOCK_SIZE, quantise, transpose } from './matrices.ts';
import { ropeTables } from './rope.ts';

export const EMBEDDING = 'model.embed_tokens';
const HEAD = 'lm_head';

/** The cache is a tensor of keys and one of values for each layer: an input, and the output that replaces it. */
export function cacheSlots({ layerCount }: Architecture): { past: string; present: string }[] {
  return Array.from({ length: 2 * layerCount }, (_, slot) => ({
    past: `past${slot}`,
    present: `present${slot}`,
  }));
}

/**
 * The decoder as a graph from `embeddings` (of the new tokens), `lastPosition`, `totalLength` and the cache
 * to the last token's `logits` and the longer cache.
 */
export async function buildDecoderGraph(
  model: Architecture,
  checkpoint: Checkpoint,
  { contextSize, quantised }: { contextSize: number; quantised: boolean },
): Promise<Graph> {
  const { hiddenSize, feedForwardSize, headSize, headCount, keyValueHeadCount, vocabularySize } = model;
  const graph = new GraphBuilder();
  const slots = cacheSlots(model);
  const lengths = [graph.input('lastPosition', 'int32', [1]), graph.input('totalLength', 'int32', [])];
  const { cos, sin } = ropeTables(model.rope, headSize, contextSize);
  const rotation = [cos, sin].map((table) => graph.weight(table, [contextSize, headSize / 2]));

  async function vector(name: string, size: number): Promise<string> {
    return graph.weight(await checkpoint.read(name, [size]), [size]);
  }

  async function normalise(input: string, name: string, size: number): Promise<string> {
    const attributes = { axis: -1, epsilon: { float: model.normEpsilon }, stash_type: 1 };
    return graph.node(
      'SimplifiedLayerNormalization',
      [input, await vector(`${name}.weight`, size)],
      attributes,
    );
  }

  function multiply(input: string, matrix: Float32Array, from: number, to: number): string {
    if (!quantised || from % BLOCK_SIZE !== 0) {
      return graph.node('MatMul', [input, graph.weight(transpose(matrix, to, from), [from, to])]);
    }
    const { levels, scales } = quantise(matrix);
    const blocks = [to, from / BLOCK_SIZE];
    return graph.node(
      'com.microsoft.MatMulNBits',
      [input, graph.weight(levels, [...blocks, BLOCK_SIZE]), graph.weight(scales, blocks)],
      { K: from, N: to, bits: 8, block_size: BLOCK_SIZE },
    );
  }

  async function project(input: string, name: string, from: number, to: number): Promise<string> {
    const product = multiply(input, await checkpoint.read(`${name}.weight`, [to, from]), from, to);
    const bias = `${name}.bias`;
    return checkpoint.has(bias) ? graph.node('Add', [product, await vector(bias, to)]) : product;
  }

  async function queriesOrKeys(input: string, name: string, heads: number): Promise<string> {
    const joined = await project(input, `${name}_proj`, hiddenSize, heads * headSize);
    if (!model.normalisesHeads) return joined;
    const apart = graph.node('Reshape', [joined, graph.integers(1, -1, headSize)]);
    const normalised = await normalise(apart, `${name}_norm`, headSize);
    return graph.node('Reshape', [normalised, graph.integers(1, -1, heads * headSize)]);
  }

  async function attend(input: string, name: string, layer: number): Promise<string> {
    const cache = slots.slice(2 * layer, 2 * layer + 2);
    const attended = graph.node(
      'com.microsoft.GroupQueryAttention',
      [
        await queriesOrKeys(input, `${name}.q`, headCount),
        await queriesOrKeys(input, `${name}.k`, keyValueHeadCount),
        await project(input, `${name}.v_proj`, hiddenSize, keyValueHeadCount * headSize),
        ...cache.map(({ past }) => graph.input(past, 'float32', [1, keyValueHeadCount, 'past', headSize])),
        ...lengths,
        ...rotation,
      ],
      { num_heads: headCount, kv_num_heads: keyValueHeadCount, do_rotary: 1 },
      cache.map(({ present }) => graph.output(present, [1, keyValueHeadCount, 'present', headSize])),
    );
    return project(attended, `${name}.o_proj`, headCount * headSize, hiddenSize);
  }

  async function feedForward(input: string, name: string): Promise<string> {
    const gate = await project(input, `${name}.gate_proj`, hiddenSize, feedForwardSize);
    const up = await project(input, `${name}.up_proj`, hiddenSize, feedForwardSize);
    const silu = graph.node('Mul', [gate, graph.node('Sigmoid', [gate])]);
    return project(graph.node('Mul', [silu, up]), `${name}.down_proj`, feedForwardSize, hiddenSize);
  }

  let hidden = graph.input('embeddings', 'float32', [1, 'tokens', hiddenSize]);
  for (let layer = 0; layer < model.layerCount; layer++) {
    const name = `model.layers.${layer}`;
    const beforeAttention = await normalise(hidden, `${name}.input_layernorm`, hiddenSize);
    hidden = graph.node('Add', [hidden, await attend(beforeAttention, `${name}.self_attn`, layer)]);
    const afterAttention = await normalise(hidden, `${name}.post_attention_layernorm`, hiddenSize);
    hidden = graph.node('Add', [hidden, await feedForward(afterAttention, `${name}.mlp`)]);
  }

  const [start, end, axis] = [-1, contextSize, 1].map((value) => graph.integers(value));
  const last = await normalise(graph.node('Slice', [hidden, start, end, axis]), 'model.norm', hiddenSize);
  const head = model.tiedHead && !checkpoint.has(`${HEAD}.weight`) ? EMBEDDING : HEAD;
  graph.expose(await project(last, head, hiddenSize, vocabularySize), 'logits', [1, 1, vocabularySize]);
  return graph.finish();
}
