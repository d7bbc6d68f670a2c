import type { Activation, Attend, KvCache, Program } from '../../program.ts';
import { floatTensor } from '../../weights/derived-tensors.ts';
import { attendStep, attentionShape, headSizeOf, queryKeyValue } from '../attention.ts';
import { gemmaLayer, type Mixer } from '../decoder.ts';
import type { ProgramBuilder } from '../program-builder.ts';
import { readRope, readWindowRope } from '../rope.ts';

const PATTERN = 'attention.sliding_window_pattern';
const SHARING = 'attention.shared_kv_layers';
const LAYER_INPUT_WIDTH = 'embedding_length_per_layer_input';

/** The dense Gemma 4 models. The small ones give each layer an embedding of its own. */
export function gemma4(model: ProgramBuilder): Program {
  const { settings, tensors } = model;
  const mix = attentionOf(model);
  let hidden = model.embed(Math.sqrt(model.width));
  const addLayerInput = settings.isOn(LAYER_INPUT_WIDTH) ? layerInputs(model, hidden) : undefined;
  for (const layer of model.layers) {
    hidden = gemmaLayer(model, layer, hidden, mix);
    if (addLayerInput) hidden = addLayerInput(layer, hidden);
    const factor = tensors.optionalVector(`blk.${layer}.layer_output_scale.weight`, 1);
    if (factor) hidden = model.scale(hidden, factor);
  }
  return model.finish(hidden, { logitCap: settings.scale('final_logit_softcapping') });
}

/** Layers with a window have smaller heads. The last layers read the latest cache of their kind, and write none. */
function attentionOf(model: ProgramBuilder): Mixer {
  const { settings, tensors, layers, epsilon } = model;
  const global = { headSize: headSizeOf(model), rope: readRope(model, 'halves') };
  // Only these divisors say which part of a global head stays still.
  tensors.vector('rope_freqs.weight', global.rope.frequencies.columns);
  const headSize = headSizeOf(model, '_swa');
  const local = {
    headSize,
    rope: readWindowRope(model, headSize),
    window: settings.count('attention.sliding_window'),
  };
  const firstSharing = layers.length - settings.count(SHARING, { fallback: 0, least: 0 });
  const latestCaches = new Map<object, KvCache>();

  return (layer, input) => {
    const isLocal = settings.flag(PATTERN, layer);
    if (isLocal === undefined) throw settings.damaged(PATTERN, 'which is not a list');
    const kind = isLocal ? local : global;
    const options = { ...kind, hasNorms: true, scale: 1 };
    const shape = attentionShape(model, layer, kind.headSize);
    const block = `blk.${layer}`;
    let step: Omit<Attend, 'output'>;

    if (layer >= firstSharing) {
      const cache = latestCaches.get(kind);
      if (cache?.heads !== shape.cache.heads)
        throw settings.damaged(SHARING, `and layer ${layer} has no cache to share`);
      for (const unused of ['attn_k', 'attn_k_norm', 'attn_v']) tensors.ignore(`${block}.${unused}.`);
      const queries = model.project(input, `${block}.attn_q`, shape.queryWidth);
      step = attendStep(model, layer, cache, { queries }, options);
    } else {
      latestCaches.set(kind, shape.cache);
      const keysAreValues = tensors.has(`${block}.attn_k.weight`) && !tensors.has(`${block}.attn_v.weight`);
      const linears = keysAreValues
        ? [model.linear(`${block}.attn_q`, shape.queryWidth), model.linear(`${block}.attn_k`, shape.keyWidth)]
        : queryKeyValue(model, layer, shape);
      const [queries, keys, values = keys] = model.projectEach(input, linears);
      const gain = floatTensor('ones', { columns: kind.headSize }, () => Array(kind.headSize).fill(1));
      const valueNorm = { gain, epsilon };
      step = attendStep(model, layer, shape.cache, { queries, keys, values }, { ...options, valueNorm });
    }
    return model.project(model.emit(step, shape.queryWidth), `${block}.attn_output`);
  };
}

/** Makes every layer's input at once, side by side, and gives the step that adds one of them to `hidden`. */
function layerInputs(
  model: ProgramBuilder,
  embedded: Activation,
): (layer: number, hidden: Activation) => Activation {
  const { settings, tensors } = model;
  const size = settings.count(LAYER_INPUT_WIDTH);
  if (size % 16) throw settings.unsupported(LAYER_INPUT_WIDTH, 'and Bridle needs a multiple of 16');
  const table = tensors.matrix(
    'per_layer_token_embd.weight',
    model.vocabularySize,
    size * model.layers.length,
  );
  const projected = model.scale(
    model.project(embedded, 'per_layer_model_proj', table.columns),
    model.width ** -0.5,
  );
  const both = model.add(
    model.normalise(projected, 'per_layer_proj_norm', size),
    model.embed(Math.sqrt(size), table),
  );
  const input = model.scale(both, Math.SQRT1_2);

  return (layer, hidden) => {
    const gate = model.project(hidden, `blk.${layer}.inp_gate`, size);
    const gated = model.emit({ kind: 'gate', curve: 'gelu', gate, input, firstColumn: layer * size }, size);
    return model.add(
      hidden,
      model.normalise(model.project(gated, `blk.${layer}.proj`), `blk.${layer}.post_norm`),
    );
  };
}
