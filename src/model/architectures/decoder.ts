import type { Activation, Curve, Program } from '../program.ts';
import type { HeadOptions, ProgramBuilder } from './program-builder.ts';

/** The part of a layer through which tokens see earlier ones, from its normalised input to its branch. */
export type Mixer = (layer: number, input: Activation) => Activation;

export interface DecoderOptions extends HeadOptions {
  embeddingScale?: number;
  branchScale?: number;
  feedForwardNormName?: string;
  /** `ffn_up` holds the gate's rows, and then its own. */
  fusesGate?: boolean;
}

/** The usual stack: each layer adds its mixer's branch and then a feed-forward branch, both of normalised input. */
export function decoder(model: ProgramBuilder, mix: Mixer, options: DecoderOptions = {}): Program {
  const { embeddingScale, branchScale, feedForwardNormName = 'ffn_norm' } = options;
  let hidden = model.embed(embeddingScale);
  for (const layer of model.layers) {
    hidden = model.add(hidden, mix(layer, model.normalise(hidden, `blk.${layer}.attn_norm`)), branchScale);
    const input = model.normalise(hidden, `blk.${layer}.${feedForwardNormName}`);
    hidden = model.add(hidden, feedForward(model, layer, input, 'silu', options.fusesGate), branchScale);
  }
  return model.finish(hidden, options);
}

/** Gemma's layer, which normalises each branch on its way out too. */
export function gemmaLayer(model: ProgramBuilder, layer: number, hidden: Activation, mix: Mixer): Activation {
  const mixed = mix(layer, model.normalise(hidden, `blk.${layer}.attn_norm`));
  hidden = model.add(hidden, model.normalise(mixed, `blk.${layer}.post_attention_norm`));
  const fed = feedForward(model, layer, model.normalise(hidden, `blk.${layer}.ffn_norm`), 'gelu');
  return model.add(hidden, model.normalise(fed, `blk.${layer}.post_ffw_norm`));
}

function feedForward(
  model: ProgramBuilder,
  layer: number,
  input: Activation,
  curve: Curve,
  isFused = false,
): Activation {
  const width = model.settings.count('feed_forward_length', { layer });
  const linears = isFused
    ? model.stacked(`blk.${layer}.ffn_up`, [width, width])
    : [model.linear(`blk.${layer}.ffn_gate`, width), model.linear(`blk.${layer}.ffn_up`, width)];
  const [gate, up] = model.projectEach(input, linears);
  return model.project(model.gate(curve, gate, up), `blk.${layer}.ffn_down`);
}
