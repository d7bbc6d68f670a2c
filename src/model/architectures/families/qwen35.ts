import type { Activation, Program, Rope } from '../../program.ts';
import { attendStep, attentionShape, queryKeyValue } from '../attention.ts';
import { decoder, type Mixer } from '../decoder.ts';
import { deltaNet } from '../delta-net.ts';
import { partOf } from '../linear.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope } from '../rope.ts';

/** Qwen3.5, in which three layers of four are gated delta nets. */
export function qwen35(model: ProgramBuilder): Program {
  const { settings } = model;
  const rope = readRope(model, 'halves', { mayTurnPart: true });
  checkSections(model, rope);
  const isRecurrent = (layer: number): boolean =>
    settings.flag('attention.recurrent_layers', layer) ??
    (layer + 1) % settings.count('full_attention_interval', { fallback: 4 }) !== 0;
  const mix: Mixer = (layer, input) =>
    isRecurrent(layer) ? deltaNet(model, layer, input) : gatedAttention(model, layer, input, rope);
  return decoder(model, mix, { feedForwardNormName: 'post_attention_norm' });
}

/** In the matrix of queries, each head is followed by the gate of its output. */
function gatedAttention(model: ProgramBuilder, layer: number, input: Activation, rope: Rope): Activation {
  const shape = attentionShape(model, layer);
  const { queryWidth, cache } = shape;
  const [both, ...keyValue] = queryKeyValue(model, layer, { ...shape, queryWidth: 2 * queryWidth });
  const halves = [0, 1].map((half) =>
    partOf(both, queryWidth, (row) => row + (Math.floor(row / cache.headSize) + half) * cache.headSize),
  );
  const [queries, gate, keys, values] = model.projectEach(input, [...halves, ...keyValue]);
  const step = attendStep(model, layer, cache, { queries, keys, values }, { rope, hasNorms: true });
  return model.project(model.gate('sigmoid', gate, model.emit(step, queryWidth)), `blk.${layer}.attn_output`);
}

/** Pairs take turns to follow an image's time, height and width. In text, all three are the position. */
function checkSections({ settings }: ProgramBuilder, { frequencies }: Rope): void {
  const key = 'rope.dimension_sections';
  const sections = settings.value(key);
  if (!Array.isArray(sections)) return;
  for (let pair = 0; pair < frequencies.columns; pair++) {
    if (!(Math.floor(pair / 3) < sections[pair % 3])) {
      throw settings.unsupported(key, `which leaves out pair ${pair} of the rope`);
    }
  }
}
