import {
  gemma3,
  gemma4,
  lfm2,
  llama,
  phi3,
  qwen2,
  qwen3,
  qwen35,
  untied,
  type Size,
} from './family-outlines.ts';
import { changed, type Outline } from './outline.ts';

type Numbers = [
  layers: number,
  width: number,
  feedForward: number,
  heads: number,
  keyHeads: number,
  headSize?: number,
];

function size(vocabulary: number, context: number, numbers: Numbers, ropeBase = 1e6, epsilon = 1e-6): Size {
  const [layers, width, feedForward, heads, keyHeads, headSize] = numbers;
  return { vocabulary, context, layers, width, feedForward, heads, keyHeads, headSize, ropeBase, epsilon };
}

const phi35 = size(32_064, 131_072, [32, 3072, 8192, 32, 32], 1e4, 1e-5);
const phiRope = { rotated: 96, originalContext: 4096, window: 262_144 };
const qwen35Sections = [11, 11, 10, 0];

/** The headers of models that people run, and the number of weights that each is known to have. */
export const PUBLISHED_MODELS = {
  'Llama-3.2-1B': [
    changed(llama(size(128_256, 131_072, [16, 2048, 8192, 32, 8, 64], 5e5, 1e-5)), {
      shapes: { 'rope_freqs.weight': [32] },
    }),
    1_235_814_432,
  ],
  'Qwen2.5-0.5B': [qwen2(size(151_936, 32_768, [24, 896, 4864, 14, 2])), 494_032_768],
  'Qwen3-0.6B': [qwen3(size(151_936, 40_960, [28, 1024, 3072, 16, 8, 128])), 596_049_920],
  'gemma-3-1b': [gemma3(size(262_144, 32_768, [26, 1152, 6912, 4, 1, 256]), 512), 999_885_952],
  'gemma-3-27b': [
    changed(gemma3(size(262_208, 131_072, [62, 5376, 21_504, 32, 16, 128]), 1024), {
      settings: { 'rope.scaling.type': 'linear', 'rope.scaling.factor': 8 },
    }),
    27_009_346_304,
  ],
  'SmolLM3-3B': [llama(size(128_256, 65_536, [36, 2048, 11_008, 16, 4], 5e6), 'smollm3'), 3_075_098_624],
  'granite-4.1-3b': [
    changed(llama(size(100_352, 131_072, [40, 2560, 8192, 40, 8], 1e7, 1e-5), 'granite'), {
      settings: { 'attention.scale': 1 / 64, embedding_scale: 12, residual_scale: 0.22, logit_scale: 10 },
    }),
    3_402_836_480,
  ],
  'Phi-3.5-mini': [changed(phi3(phi35, phiRope), { shapes: untied(phi35) }), 3_821_079_648],
  'Phi-4-mini': [phi3({ ...phi35, vocabulary: 200_064, heads: 24, keyHeads: 8 }, phiRope), 3_836_021_856],
  'LFM2.5-1.2B': [
    lfm2(size(65_536, 128_000, [16, 2048, 8192, 32, 8], 1e6, 1e-5), [2, 5, 8, 10, 12, 14]),
    1_170_340_608,
  ],
  'Qwen3.5-0.8B': [
    qwen35(
      size(248_320, 262_144, [24, 1024, 3584, 8, 2, 256], 1e7),
      { keyHeads: 16, valueHeads: 16, headSize: 128 },
      qwen35Sections,
    ),
    752_393_024,
  ],
  'Qwen3.5-4B': [
    qwen35(
      size(248_320, 262_144, [32, 2560, 9216, 16, 4, 256], 1e7),
      { keyHeads: 16, valueHeads: 32, headSize: 128 },
      qwen35Sections,
    ),
    4_205_751_296,
  ],
  'gemma-4-E2B': [
    gemma4(size(262_144, 131_072, [35, 1536, 6144, 8, 1, 512]), {
      local: { headSize: 256, keyHeads: 1, window: 512 },
      period: 5,
      sharingLayers: 20,
      layerInputWidth: 256,
    }),
    4_647_450_147,
  ],
} satisfies Record<string, [outline: Outline, weightCount: number]>;
