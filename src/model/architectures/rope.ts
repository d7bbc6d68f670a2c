import type { Rope } from '../program.ts';
import { floatTensor } from '../weights/derived-tensors.ts';
import { readFloats, type Tensor } from '../weights/tensor.ts';
import { headSizeOf } from './attention.ts';
import type { ProgramBuilder } from './program-builder.ts';
import type { ArchitectureSettings } from './settings.ts';

const DEFAULT_BASE = 10_000;

/** YaRN keeps the pairs that turn this often within the original context, and slows those that turn this rarely. */
const YARN_TURNS = { fast: 32, slow: 1 };

/** As llama.cpp spells them, and then as Ollama does. */
const USUAL_YARN = {
  yarn_beta_fast: YARN_TURNS.fast,
  yarn_beta_slow: YARN_TURNS.slow,
  yarn_ext_factor: 1,
  yarn_attn_factor: undefined,
  yarn_log_multiplier: 0,
  beta_fast: YARN_TURNS.fast,
  beta_slow: YARN_TURNS.slow,
  extrapolation_factor: 1,
};

/** The rope that the file's settings describe, with their scaling. */
export function readRope(
  model: ProgramBuilder,
  pairing: Rope['pairing'],
  { mayTurnPart = false } = {},
): Rope {
  const { settings } = model;
  const headSize = headSizeOf(model);
  const pairs = pairsOf(settings, 'rope.dimension_count', headSize);
  if (!mayTurnPart && 2 * pairs < headSize) {
    throw settings.unsupported(
      'rope.dimension_count',
      `and this architecture rotates whole heads of ${headSize}`,
    );
  }
  const base = settings.positive('rope.freq_base', DEFAULT_BASE);
  const { slowing, magnitude } = readScaling(settings, pairs, base);
  const frequencies = plainFrequencies(pairs, base).map((frequency, pair) => frequency * slowing(pair));
  return {
    frequencies: frequencyTensor('rope', frequencies, divisorsOf(model, pairs)),
    pairing,
    magnitude: magnitude * settings.positive('rope.scaling.attn_factor', 1),
  };
}

/** Layers with a window never see far, so their rope has its own base and no scaling. */
export function readWindowRope(model: ProgramBuilder, headSize: number): Rope {
  const { settings } = model;
  const pairs = pairsOf(settings, 'rope.dimension_count_swa', headSize);
  const frequencies = plainFrequencies(pairs, settings.positive('rope.freq_base_swa', DEFAULT_BASE));
  const magnitude = settings.positive('rope.scaling.attn_factor', 1);
  return { frequencies: frequencyTensor('rope_swa', frequencies), pairing: 'halves', magnitude };
}

function pairsOf(settings: ArchitectureSettings, key: string, headSize: number): number {
  const rotated = settings.count(key, { fallback: headSize });
  if (rotated % 2 || rotated > headSize)
    throw settings.damaged(key, `which does not fit heads of ${headSize}`);
  return rotated / 2;
}

function plainFrequencies(pairs: number, base: number): number[] {
  return Array.from({ length: pairs }, (_, pair) => base ** (-pair / pairs));
}

function readScaling(
  settings: ArchitectureSettings,
  pairs: number,
  base: number,
): { slowing(pair: number): number; magnitude: number } {
  const type = settings.value('rope.scaling.type') ?? 'linear';
  const factor = settings.scale('rope.scaling.factor') ?? settings.scale('rope.scale_linear') ?? 1;
  if (type === 'none') return { slowing: () => 1, magnitude: 1 };
  if (type === 'linear' || type === 'longrope') return { slowing: () => 1 / factor, magnitude: 1 };
  if (type !== 'yarn') {
    throw settings.unsupported('rope.scaling.type', 'and Bridle has only linear, yarn and longrope');
  }

  const reason = 'and Bridle has only the usual YaRN';
  for (const [key, usual] of Object.entries(USUAL_YARN))
    settings.expect(`rope.scaling.${key}`, usual, reason);
  const pairThatTurns = (turns: number): number =>
    (pairs * Math.log(originalContextOf(settings) / (2 * Math.PI * turns))) / Math.log(base);
  const lastKept = Math.max(0, Math.floor(pairThatTurns(YARN_TURNS.fast)));
  const firstSlowed = Math.min(2 * pairs - 1, Math.ceil(pairThatTurns(YARN_TURNS.slow)));
  return {
    slowing(pair) {
      const slowed = Math.min(1, Math.max(0, (pair - lastKept) / Math.max(0.001, firstSlowed - lastKept)));
      return 1 - slowed + slowed / factor;
    },
    magnitude: 1 + 0.1 * Math.log(Math.max(1, factor)),
  };
}

function originalContextOf(settings: ArchitectureSettings): number {
  const key = 'rope.scaling.original_context_length';
  return settings.count(settings.isOn(key) ? key : 'context_length');
}

/** Llama 3 and Gemma 4 have one set. LongRoPE has two, and the context's size picks one for all positions. */
function divisorsOf({ settings, tensors, contextSize }: ProgramBuilder, pairs: number): Tensor | undefined {
  if (!tensors.has('rope_factors_long.weight')) return tensors.optionalVector('rope_freqs.weight', pairs);
  const long = tensors.vector('rope_factors_long.weight', pairs);
  const short = tensors.vector('rope_factors_short.weight', pairs);
  return contextSize > originalContextOf(settings) ? long : short;
}

/** The divisors stay in the file until a device asks, since a program is made from headers alone. */
function frequencyTensor(name: string, frequencies: number[], divisors?: Tensor): Tensor {
  return floatTensor(name, { columns: frequencies.length }, async () => {
    const divisor = divisors && (await readFloats(divisors));
    return frequencies.map((frequency, pair) => frequency / (divisor?.[pair] ?? 1));
  });
}
