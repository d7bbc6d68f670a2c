import type { Metadata } from '../../../grammar/vocabulary/gguf/metadata.ts';
import type { Tensor } from '../tensor.ts';
import type { Weights } from '../weights.ts';

/** What takes the place of a file's own settings and tensor names. */
interface Translation {
  settings: Record<string, unknown>;
  rename?(name: string): string;
}

/** Ollama keeps a model's vision, audio and multi-token prediction parts in the same file as its text. */
const NOT_TEXT = /^(v|a|mm|mtp|model\.vision_tower)\./;
const GEMMA3_SIGNS = [
  'gemma3.rope.local.freq_base',
  'gemma3.mm.tokens_per_image',
  'gemma3.vision.block_count',
  'tokenizer.ggml.add_padding_token',
];
const LLAMA3_END_OF_TURN = 128_009;

export const isTextTensor = (name: string): boolean => !NOT_TEXT.test(name);

/** These files leave out what is the same in every Gemma 3, and the scaling that all with a long context have. */
function gemma3({ setting }: Weights): Translation | undefined {
  if (GEMMA3_SIGNS.every((key) => setting(key) === undefined)) return undefined;
  const isScaled = Number(setting('gemma3.context_length')) >= 2 ** 17;
  const implied = {
    'gemma3.attention.layer_norm_rms_epsilon': 1e-6,
    'gemma3.rope.freq_base': setting('gemma3.rope.global.freq_base') ?? 1e6,
    'gemma3.rope.freq_base_swa': setting('gemma3.rope.local.freq_base') ?? 1e4,
    ...(isScaled && { 'gemma3.rope.scaling.type': 'linear', 'gemma3.rope.scaling.factor': 8 }),
    'tokenizer.ggml.add_space_prefix': false,
  };
  const settings = Object.fromEntries(Object.entries(implied).filter(([key]) => setting(key) === undefined));
  // The file of the 1B model, which has 26 layers, states a cap that the model does not have.
  if (setting('gemma3.block_count') === 26) settings['gemma3.final_logit_softcapping'] = 0;
  return { settings };
}

function gemma4({ setting }: Weights): Translation | undefined {
  return setting('tokenizer.ggml.pre') === 'gemma4'
    ? { settings: { 'tokenizer.ggml.model': 'gemma4' } }
    : undefined;
}

/** The first files of Llama 3 are older than the key that names its pre-tokenizer. */
function llama({ setting }: Weights): Translation | undefined {
  if (
    setting('tokenizer.ggml.model') !== 'gpt2' ||
    (setting('tokenizer.ggml.pre') ?? 'default') !== 'default'
  ) {
    return undefined;
  }
  const tokens = setting('tokenizer.ggml.tokens');
  const isLlama3 = Array.isArray(tokens) && tokens[LLAMA3_END_OF_TURN] === '<|eot_id|>';
  return isLlama3 ? { settings: { 'tokenizer.ggml.pre': 'llama-bpe' } } : undefined;
}

/** The stated width of the feed-forward layers is the one from before the model narrowed them. */
function lfm2({ tensors }: Weights): Translation | undefined {
  if (tensors.has('token_embd_norm.weight')) return undefined;
  return {
    settings: { 'lfm2.feed_forward_length': tensors.get('blk.0.ffn_gate.weight')?.rows },
    rename: (name) => (name === 'output_norm.weight' ? 'token_embd_norm.weight' : name),
  };
}

function qwen35({ setting }: Weights): Translation {
  const [heads, sections] = ['attention.head_count_kv', 'rope.dimension_sections'].map((key) =>
    setting(`qwen35.${key}`),
  );
  return {
    settings: {
      // A list has a 0 for each recurrent layer.
      'qwen35.attention.head_count_kv': Array.isArray(heads) ? heads.find((count) => count > 0) : heads,
      'qwen35.rope.dimension_sections':
        Array.isArray(sections) && sections.length === 3 ? [...sections, 0] : sections,
    },
    rename: (name) => name.replace(/\.ssm_dt$/, '.ssm_dt.bias'),
  };
}

/** By `general.architecture`. */
const TRANSLATIONS = new Map<unknown, (file: Weights) => Translation | undefined>(
  Object.entries({ gemma3, gemma4, llama, lfm2, qwen35 }),
);

/** A file that Ollama converted, as llama.cpp would have written it. Any other comes back as it is. */
export function withoutOllamaSpellings(file: Weights): Weights {
  const translation = TRANSLATIONS.get(file.setting('general.architecture'))?.(file);
  if (!translation) return file;
  const replaced = new Map(Object.entries(translation.settings));
  const setting: Metadata = (key) => replaced.get(key) ?? file.setting(key);
  const tensors = [...file.tensors.values()].map((tensor): [string, Tensor] => {
    const name = translation.rename?.(tensor.name) ?? tensor.name;
    return [name, { ...tensor, name }];
  });
  return { setting, tensors: new Map(tensors) };
}
