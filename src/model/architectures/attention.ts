import type { Activation, Attend, Heads, KvCache, Rope } from '../program.ts';
import type { Linear } from './linear.ts';
import type { ProgramBuilder } from './program-builder.ts';

const LARGEST_HEAD = 512;
const MOST_HEADS = 1024;

export interface AttentionOptions {
  rope?: Rope;
  /** Queries and keys are normalised, head by head. */
  hasNorms?: boolean;
  valueNorm?: Heads['norm'];
  /** One over the root of the head's size, unless given. */
  scale?: number;
  window?: number;
}

export interface AttentionShape {
  cache: KvCache;
  queryWidth: number;
  keyWidth: number;
}

/** The usual attention of a layer, from its normalised input to its branch. */
export function attention(
  model: ProgramBuilder,
  layer: number,
  input: Activation,
  options: AttentionOptions,
): Activation {
  const shape = attentionShape(model, layer);
  const [queries, keys, values] = model.projectEach(input, queryKeyValue(model, layer, shape));
  const mixed = model.emit(
    attendStep(model, layer, shape.cache, { queries, keys, values }, options),
    queries.width,
  );
  return model.project(mixed, `blk.${layer}.attn_output`);
}

export function attendStep(
  model: ProgramBuilder,
  layer: number,
  cache: KvCache,
  { queries, keys, values }: { queries: Activation; keys?: Activation; values?: Activation },
  { rope, hasNorms, valueNorm, scale = cache.headSize ** -0.5, window }: AttentionOptions,
): Omit<Attend, 'output'> {
  const heads = (input: Activation, name: string): Heads => ({
    input,
    norm: hasNorms ? model.norm(`blk.${layer}.${name}`, cache.headSize) : undefined,
    rope,
  });
  return {
    kind: 'attend',
    queries: heads(queries, 'attn_q_norm'),
    store: keys && values && { keys: heads(keys, 'attn_k_norm'), values: { input: values, norm: valueNorm } },
    cache,
    scale,
    window,
  };
}

export function attentionShape(
  model: ProgramBuilder,
  layer: number,
  headSize = headSizeOf(model),
): AttentionShape {
  const { settings } = model;
  const queryHeads = settings.count('attention.head_count', { layer, most: MOST_HEADS });
  const heads = settings.count('attention.head_count_kv', { layer, fallback: queryHeads });
  if (queryHeads % heads) {
    throw settings.damaged('attention.head_count_kv', `which does not divide ${queryHeads} heads`);
  }
  return { cache: { heads, headSize }, queryWidth: queryHeads * headSize, keyWidth: heads * headSize };
}

/** With the suffix `_swa`, of the layers that have a window. */
export function headSizeOf({ settings, width }: ProgramBuilder, suffix = ''): number {
  const key = `attention.key_length${suffix}`;
  const isStated = settings.value(key) !== undefined;
  const size = isStated ? settings.count(key) : width / settings.count('attention.head_count', { layer: 0 });
  if (size % 16 || size > LARGEST_HEAD) {
    throw settings.unsupported(
      isStated ? key : 'attention.head_count',
      `so its head size is ${size}, and Bridle needs a multiple of 16, up to ${LARGEST_HEAD}`,
    );
  }
  settings.expect(`attention.value_length${suffix}`, size, `and Bridle needs the size of its keys, ${size}`);
  return size;
}

export function windowOf({ settings }: ProgramBuilder): number | undefined {
  return settings.isOn('attention.sliding_window') ? settings.count('attention.sliding_window') : undefined;
}

export function queryKeyValue(
  model: ProgramBuilder,
  layer: number,
  { queryWidth, keyWidth }: AttentionShape,
): Linear[] {
  const fused = `blk.${layer}.attn_qkv`;
  if (model.tensors.has(`${fused}.weight`)) return model.stacked(fused, [queryWidth, keyWidth, keyWidth]);
  return [
    model.linear(`blk.${layer}.attn_q`, queryWidth),
    model.linear(`blk.${layer}.attn_k`, keyWidth),
    model.linear(`blk.${layer}.attn_v`, keyWidth),
  ];
}
