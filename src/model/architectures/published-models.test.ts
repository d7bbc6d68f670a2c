import { describe, expect, it } from 'vitest';
import { cpuMemoryBytes } from '../cpu/open-runner.ts';
import { inLayers } from '../testing/models/family-outlines.ts';
import { changed, randomWeights } from '../testing/models/outline.ts';
import { PUBLISHED_MODELS } from '../testing/models/published-models.ts';
import { withoutOllamaSpellings } from '../weights/gguf/ollama.ts';
import { rowBytes } from '../weights/tensor-types.ts';
import { readFloats } from '../weights/tensor.ts';
import { buildProgram } from './index.ts';

const CONTEXT_SIZE = 4096;

const outlineOf = (name) => PUBLISHED_MODELS[name][0];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const attentionOf = (outline) =>
  buildProgram(randomWeights(outline), CONTEXT_SIZE).body.filter(({ kind }) => kind === 'attend');

describe.each(Object.entries(PUBLISHED_MODELS))('%s', (_, [outline, weightCount]) => {
  const weights = randomWeights(changed(outline, { types: ['Q4_0', 'Q8_0'] }));
  const tensors = [...weights.tensors.values()];

  it('is outlined with as many weights as it has', () => {
    expect(sum(tensors.map(({ rows, columns }) => rows * columns))).toBe(weightCount);
  });

  it('takes about the memory of its file and its cache', () => {
    const program = buildProgram(weights, CONTEXT_SIZE);
    const caches = new Set(program.body.flatMap((operation) => operation.cache ?? []));
    const cacheBytes = sum([...caches].map(({ heads, headSize }) => 4 * heads * headSize * CONTEXT_SIZE));
    const fileBytes = sum(tensors.map(({ type, rows, columns }) => rows * rowBytes(type, columns)));
    const share = (cpuMemoryBytes(program, CONTEXT_SIZE) - cacheBytes) / fileBytes;
    expect(share).toBeGreaterThan(0.98);
    expect(share).toBeLessThan(1.3);
  });
});

describe('what a tiny model cannot show', () => {
  it("scales Gemma 3 27B's attention by its width for each head", () => {
    expect(attentionOf(outlineOf('gemma-3-27b'))[0].scale).toBe(168 ** -0.5);
    expect(attentionOf(outlineOf('gemma-3-1b'))[0].scale).toBe(1 / 16);
  });

  it('takes the attention scale that a Gemma 3 checkpoint states', () => {
    const stated = changed(outlineOf('gemma-3-1b'), { settings: { 'attention.scale': 0.125 } });
    expect(attentionOf(stated)[0].scale).toBe(0.125);
  });

  it("keeps Phi-3's window in every layer", () => {
    const mini = changed(outlineOf('Phi-3.5-mini'), { settings: { 'attention.sliding_window': 2047 } });
    expect(attentionOf(mini).map(({ window }) => window)).toEqual(Array(32).fill(2047));
  });

  it("has Gemma 4's last layers read layers 13 and 14, with or without unused keys in the file", () => {
    const unused = { attn_k: undefined, attn_k_norm: undefined, attn_v: undefined };
    const whole = outlineOf('gemma-4-E2B');
    const lean = changed(whole, { shapes: inLayers({ layers: 35 }, (layer) => (layer < 15 ? {} : unused)) });
    for (const layers of [whole, lean].map(attentionOf)) {
      const writers = layers.map(({ cache }) =>
        layers.findLastIndex((other) => other.store && other.cache === cache),
      );
      expect(writers).toEqual([...Array(15).keys(), ...Array(4).fill([13, 13, 13, 13, 14]).flat()]);
    }
  });
});

describe("Ollama's own conversion", () => {
  /** With each tensor as its shape, and each rope as its frequencies. */
  async function described(weights) {
    const program = buildProgram(weights, CONTEXT_SIZE);
    const ropes = new Set(program.body.flatMap((operation) => operation.queries?.rope ?? []));
    const frequencies = await Promise.all([...ropes].map((rope) => readFloats(rope.frequencies)));
    return { program: JSON.parse(JSON.stringify(program)), frequencies };
  }

  const qwenLayers = { layers: 24 };
  const isRecurrent = (layer) => layer % 4 !== 3;
  const qwenShapes = inLayers(qwenLayers, (layer) =>
    isRecurrent(layer) ? { 'ssm_dt.bias': undefined } : {},
  );
  for (const name of Object.keys(qwenShapes)) qwenShapes[name.replace('.bias', '')] = [16];

  it.each([
    [
      'gemma-3-1b',
      {
        'rope.freq_base': undefined,
        'rope.global.freq_base': 1e6,
        'rope.local.freq_base': 1e4,
        final_logit_softcapping: 30,
      },
      {},
    ],
    [
      'gemma-3-27b',
      {
        'attention.layer_norm_rms_epsilon': undefined,
        'rope.freq_base': undefined,
        'rope.scaling.type': undefined,
        'rope.scaling.factor': undefined,
        'vision.block_count': 27,
      },
      {},
    ],
    [
      'LFM2.5-1.2B',
      { feed_forward_length: 12_288 },
      { 'token_embd_norm.weight': undefined, 'output_norm.weight': [2048] },
    ],
    [
      'Qwen3.5-0.8B',
      {
        block_count: 25,
        nextn_predict_layers: 1,
        'attention.head_count_kv': Array.from({ length: 24 }, (_, layer) => (isRecurrent(layer) ? 0 : 2)),
        'rope.dimension_sections': [11, 11, 10],
        'ssm.v_head_reordered': true,
      },
      qwenShapes,
    ],
    ['gemma-4-E2B', { 'attention.head_count_kv': 1, 'audio.block_count': 12 }, {}],
  ])("of %s gives the program of llama.cpp's", async (name, settings, shapes) => {
    const converted = withoutOllamaSpellings(randomWeights(changed(outlineOf(name), { settings, shapes })));
    expect(await described(converted)).toEqual(await described(randomWeights(outlineOf(name))));
  });
});
