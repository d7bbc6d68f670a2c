import type { Activation, DeltaRule } from '../program.ts';
import type { ProgramBuilder } from './program-builder.ts';
import type { ArchitectureSettings } from './settings.ts';

const LARGEST_HEAD = 128;

/** A gated delta net, from a layer's normalised input to its branch. */
export function deltaNet(model: ProgramBuilder, layer: number, input: Activation): Activation {
  const { tensors, epsilon } = model;
  const block = `blk.${layer}`;
  const heads = headsOf(model.settings);
  const { keyHeads, valueHeads, headSize } = heads;
  const valueWidth = valueHeads * headSize;
  const [unmixed, gate, decayInput, strength] = model.projectEach(input, [
    model.linear(`${block}.attn_qkv`, 2 * keyHeads * headSize + valueWidth),
    model.linear(`${block}.attn_gate`, valueWidth),
    model.linear(`${block}.ssm_alpha`, valueHeads),
    model.linear(`${block}.ssm_beta`, valueHeads),
  ]);
  const mixed = model.convolve(unmixed, `${block}.ssm_conv1d`, 'ssm.conv_kernel', 'silu');
  const decay = {
    input: decayInput,
    bias: tensors.vector(`${block}.ssm_dt.bias`, valueHeads),
    rate: tensors.vector(`${block}.ssm_a`, valueHeads),
  };
  const recalled = model.emit(
    { kind: 'deltaRule', input: mixed, ...heads, epsilon, decay, strength },
    valueWidth,
  );
  const gated = model.gate('silu', gate, model.normalise(recalled, `${block}.ssm_norm`, headSize));
  return model.project(gated, `${block}.ssm_out`);
}

/** The keys are named after Mamba's, which mean other things. */
function headsOf(settings: ArchitectureSettings): Pick<DeltaRule, 'keyHeads' | 'valueHeads' | 'headSize'> {
  const keyHeads = settings.count('ssm.group_count');
  const valueHeads = settings.count('ssm.time_step_rank');
  const headSize = settings.count('ssm.state_size', { most: LARGEST_HEAD });
  if (headSize % 16) throw settings.unsupported('ssm.state_size', 'and Bridle needs a multiple of 16');
  if (valueHeads % keyHeads)
    throw settings.damaged('ssm.group_count', `which does not divide ${valueHeads} heads`);
  settings.expect('ssm.inner_size', valueHeads * headSize, 'and Bridle needs values of the size of the keys');
  if (valueHeads > keyHeads) {
    settings.expect('ssm.v_head_reordered', true, "and Bridle needs the heads in llama.cpp's order");
  }
  return { keyHeads, valueHeads, headSize };
}
