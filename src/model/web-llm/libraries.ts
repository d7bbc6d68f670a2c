import { EngineError } from '../../request/engine-error.ts';
import type { JsonObject } from '../../hub/model-folder.ts';

/** A release of web-llm links only the libraries built for it. A test holds these to the installed package. */
const VERSION = 'v0_2_86';
export const LIBRARY_FOLDER = `https://raw.githubusercontent.com/mlc-ai/binary-mlc-llm-libs/main/web-llm-models/${VERSION}/base/`;

const FOUR_BIT = ['q4f16_1', 'q4f32_1'];
const UNQUANTISED = ['q0f16', 'q0f32'];
const BOTH = [...FOUR_BIT, ...UNQUANTISED];

/** Each library's name, the shape that is compiled into it (see `shapeOf`), and its quantisations. */
export const PREBUILT: readonly (readonly [string, string, string[]])[] = [
  ['Qwen3-0.6B', 'qwen3 28 1024 3072 16 8 128 151936 1000000 plain 1e-6 tied', BOTH],
  ['Qwen3-1.7B', 'qwen3 28 2048 6144 16 8 128 151936 1000000 plain 1e-6 tied', FOUR_BIT],
  ['Qwen3-4B', 'qwen3 36 2560 9728 32 8 128 151936 1000000 plain 1e-6 tied', FOUR_BIT],
  ['Qwen3-8B', 'qwen3 36 4096 12288 32 8 128 151936 1000000 plain 1e-6 untied', FOUR_BIT],
  ['Qwen2-0.5B-Instruct', 'qwen2 24 896 4864 14 2 64 151936 1000000 plain 1e-6 tied', BOTH],
  ['Qwen2-1.5B-Instruct', 'qwen2 28 1536 8960 12 2 128 151936 1000000 plain 1e-6 tied', FOUR_BIT],
  ['Qwen2.5-3B-Instruct', 'qwen2 36 2048 11008 16 2 128 151936 1000000 plain 1e-6 tied', FOUR_BIT],
  ['Qwen2-7B-Instruct', 'qwen2 28 3584 18944 28 4 128 152064 1000000 plain 1e-6 untied', FOUR_BIT],
  ['Llama-3.2-1B-Instruct', 'llama 16 2048 8192 32 8 64 128256 500000 llama3:32,1,4,8192 1e-5 tied', BOTH],
  [
    'Llama-3.2-3B-Instruct',
    'llama 28 3072 8192 24 8 128 128256 500000 llama3:32,1,4,8192 1e-5 tied',
    FOUR_BIT,
  ],
  [
    'Llama-3_1-8B-Instruct',
    'llama 32 4096 14336 32 8 128 128256 500000 llama3:8,1,4,8192 1e-5 untied',
    FOUR_BIT,
  ],
  ['SmolLM2-135M-Instruct', 'llama 30 576 1536 9 3 64 49152 100000 plain 1e-5 tied', UNQUANTISED],
  ['SmolLM2-360M-Instruct', 'llama 32 960 2560 15 5 64 49152 100000 plain 1e-5 tied', BOTH],
  ['SmolLM2-1.7B-Instruct', 'llama 24 2048 8192 32 32 64 49152 130000 plain 1e-5 tied', FOUR_BIT],
];

export interface KernelLibrary {
  /** In `LIBRARY_FOLDER`. */
  upstreamName: string;
  /** Beside the model, on the user's own host. With the version, so that a stale one is never linked. */
  hostedName: string;
}

export function libraryNamed(name: string, quantisation: string): KernelLibrary {
  const upstreamName = `${name}-${quantisation}_cs1k-webgpu.wasm`;
  return { upstreamName, hostedName: `${VERSION}-${upstreamName}` };
}

/** A fine-tune runs on the library of the model whose shape it has. Any other would give wrong logits. */
export function chooseLibrary(config: JsonObject): KernelLibrary {
  const shape = shapeOf(config);
  const quantisation = wordOf(config.quantization);
  const [name, , quantisations] = PREBUILT.find((entry) => entry[1] === shape) ?? [];
  if (name && quantisations?.includes(quantisation)) return libraryNamed(name, quantisation);
  throw new EngineError(
    'model_unsupported',
    name
      ? `This MLC model is quantised as ${quantisation}, and web-llm has ${name} only as ` +
          `${quantisations?.join(', ')}. Convert it again with one of those.`
      : `Bridle knows no web-llm library for this MLC model's shape (${shape}). Give its plain checkpoint, or a ` +
          `fine-tune of one of: ${PREBUILT.map(([known]) => known.replace('-Instruct', '')).join(', ')}.`,
  );
}

function shapeOf(config: JsonObject): string {
  const model = (config.model_config ?? {}) as JsonObject;
  const { hidden_size: width, num_attention_heads: heads, rms_norm_eps: epsilon } = model;
  return [
    config.model_type,
    model.num_hidden_layers,
    width,
    model.intermediate_size,
    heads,
    model.num_key_value_heads,
    model.head_dim ?? Number(wordOf(width)) / Number(wordOf(heads)),
    model.vocab_size,
    model.rope_theta ?? model.position_embedding_base,
    scalingOf((model.rope_scaling ?? {}) as JsonObject),
    typeof epsilon === 'number' ? epsilon.toExponential() : epsilon,
    model.tie_word_embeddings ? 'tied' : 'untied',
    ...(model.attention_bias ? ['biased'] : []),
    ...((model.hidden_act ?? 'silu') === 'silu' ? [] : [model.hidden_act]),
  ]
    .map(wordOf)
    .join(' ');
}

function scalingOf(scaling: JsonObject): string {
  const type = scaling.rope_type ?? scaling.type;
  if (!type) return 'plain';
  const settings = ['factor', 'low_freq_factor', 'high_freq_factor', 'original_max_position_embeddings'];
  return `${wordOf(type)}:${settings.map((name) => wordOf(scaling[name] ?? '')).join()}`;
}

/** A field of the configuration as text. `String` would pass a list for its one item, and can throw on an object. */
export function wordOf(field: unknown): string {
  return typeof field === 'object' ? JSON.stringify(field) : String(field);
}
