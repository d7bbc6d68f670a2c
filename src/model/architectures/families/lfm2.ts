import type { Activation, Program } from '../../program.ts';
import { attention, windowOf } from '../attention.ts';
import { decoder, type Mixer } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** LFM2 and 2.5. A layer with no heads of keys has a short convolution in place of attention. */
export function lfm2(model: ProgramBuilder): Program {
  const options = { rope: readRope(model, 'halves'), hasNorms: true, window: windowOf(model) };
  const mix: Mixer = (layer, input) =>
    model.settings.count('attention.head_count_kv', { layer, least: 0 })
      ? attention(model, layer, input, options)
      : shortConvolution(model, `blk.${layer}.shortconv`, input);
  return decoder(model, mix, { normName: 'token_embd_norm' });
}

function shortConvolution(model: ProgramBuilder, name: string, input: Activation): Activation {
  const { width } = model;
  const parts = model.stacked(`${name}.in_proj`, [width, width, width]);
  const [inputGate, outputGate, values] = model.projectEach(input, parts);
  const gated = model.gate('identity', inputGate, values);
  const mixed = model.convolve(gated, `${name}.conv`, 'shortconv.l_cache', 'identity');
  return model.project(model.gate('identity', outputGate, mixed), `${name}.out_proj`);
}
