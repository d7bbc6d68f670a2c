import { EngineError } from '../../../request/engine-error.ts';
import { GgufError } from '../../../grammar/vocabulary/gguf/cursor.ts';
import type { Metadata } from '../../../grammar/vocabulary/gguf/metadata.ts';
import { listAt } from '../../../grammar/vocabulary/gguf/tokens.ts';
import { WORD_SPLITS } from './word-splits.ts';

/** One way from text to tokens, in the terms of `tokenizer.json`. */
export interface Scheme {
  steps: { normalizer: object | null; pre_tokenizer: object; decoder: object };
  /** The fields of `model` that say which pairs are joined. */
  readModel(tokenCount: number): object;
  addsBos: boolean;
  /** For a file that names none. */
  defaultIds?: { bos: number; eos: number };
}

const SPACE_MARK = '▁';
const MARK_SPACES = { type: 'Replace', pattern: { String: ' ' }, content: SPACE_MARK };
const UNMARK_SPACES = { type: 'Replace', pattern: { String: SPACE_MARK }, content: ' ' };
const PIECE_DECODER = { type: 'Sequence', decoders: [UNMARK_SPACES, { type: 'ByteFallback' }] };

const sequence = (...pretokenizers: object[]): object => ({ type: 'Sequence', pretokenizers });
const splitAt = (Regex: string): object => ({
  type: 'Split',
  pattern: { Regex },
  behavior: 'Isolated',
  invert: false,
});

function mergesOf(setting: Metadata): string[] {
  const merges = listAt(setting, 'tokenizer.ggml.merges', 'string');
  if (!merges) throw new GgufError('This GGUF file is damaged: it has no tokenizer.ggml.merges.');
  return merges;
}

function byteLevel(setting: Metadata): Scheme {
  const name = setting('tokenizer.ggml.pre');
  const split = WORD_SPLITS.get(name);
  if (name === undefined || name === 'default') {
    throw new EngineError(
      'model_unsupported',
      'This GGUF file cannot be run: its tokenizer.ggml.pre does not say how text is split into words. ' +
        'Choose a GGUF of the model that a recent llama.cpp converted.',
    );
  }
  if (!split) throw unknown('tokenizer.ggml.pre', name);
  const bytes = { type: 'ByteLevel', use_regex: false };
  return {
    steps: {
      normalizer: null,
      pre_tokenizer: sequence(...split.patterns.map(splitAt), bytes),
      decoder: bytes,
    },
    readModel: () => ({ merges: mergesOf(setting), ignore_merges: split.takesWholeWords }),
    addsBos: (setting('tokenizer.ggml.add_bos_token') ?? split.addsBos) === true,
  };
}

function sentencePiece(setting: Metadata): Scheme {
  const addsSpace = setting('tokenizer.ggml.add_space_prefix') !== false;
  return {
    steps: {
      normalizer: addsSpace ? { type: 'Prepend', prepend: SPACE_MARK } : null,
      pre_tokenizer: MARK_SPACES,
      decoder: PIECE_DECODER,
    },
    readModel(tokenCount) {
      const scores =
        listAt(setting, 'tokenizer.ggml.scores', 'number', tokenCount) ?? Array(tokenCount).fill(0);
      // Equal scores must get equal ranks, for then the leftmost pair is joined first.
      const ranks = new Map<number, number>();
      Float64Array.from(scores)
        .sort()
        .reverse()
        .forEach((score, rank) => ranks.set(score, rank));
      return { merges: [], byte_fallback: true, piece_ranks: scores.map((score) => ranks.get(score)) };
    },
    addsBos: setting('tokenizer.ggml.add_bos_token') !== false,
    defaultIds: { bos: 1, eos: 2 },
  };
}

/** SentencePiece's pieces, joined by merges. Early files say that it adds no BOS, but the model needs one. */
function gemma4(setting: Metadata): Scheme {
  return {
    steps: {
      normalizer: null,
      pre_tokenizer: sequence(MARK_SPACES, splitAt('\\n+')),
      decoder: PIECE_DECODER,
    },
    readModel: () => ({ merges: mergesOf(setting), byte_fallback: true }),
    addsBos: true,
  };
}

/** By `tokenizer.ggml.model`. */
const SCHEMES = new Map<unknown, (setting: Metadata) => Scheme>([
  ['gpt2', byteLevel],
  ['llama', sentencePiece],
  ['gemma4', gemma4],
]);

/** Reads no list, so it is quick. A wrong split would give worse answers and no error, so none is guessed. */
export function schemeOf(setting: Metadata): Scheme {
  const kind = setting('tokenizer.ggml.model');
  const scheme = SCHEMES.get(kind);
  if (!scheme) throw unknown('tokenizer.ggml.model', kind);
  return scheme(setting);
}

function unknown(key: string, value: unknown): EngineError {
  const fault =
    typeof value === 'string' ? `is "${value.slice(0, 80)}", which Bridle does not know` : 'is missing';
  return new EngineError(
    'model_unsupported',
    `This GGUF file cannot be run: its ${key} ${fault}. Choose another model, such as Qwen/Qwen3-0.6B-GGUF:Q8_0.`,
  );
}
