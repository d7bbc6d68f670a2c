import { listTokenizerJson } from '../token-list.ts';
import type { TokenList } from '../token-table.ts';
import { GgufError } from './cursor.ts';
import type { Metadata } from './metadata.ts';

/** The values of `tokenizer.ggml.token_type` that set a token apart from ordinary text. */
const TokenType = { Unknown: 2, Control: 3, UserDefined: 4, Unused: 5 } as const;

/** For each `tokenizer.ggml.model`, the `tokenizer.json` decoder that spells its pieces. */
const DECODERS = new Map<unknown, string>([
  ['gpt2', 'ByteLevel'],
  ['llama', 'ByteFallback'],
  ['t5', 'ByteFallback'],
  ['gemma4', 'ByteFallback'],
]);

const END_KEYS = ['eos', 'eot', 'eom', 'fim_pad', 'fim_rep', 'fim_sep'];
/** Chat models end their turn with these, though a file often declares only one end token. */
const END_SPELLINGS = new Set([
  '<|endoftext|>',
  '<|end_of_text|>',
  '<|im_end|>',
  '<|eot_id|>',
  '<|eom_id|>',
  '<|end|>',
  '<|return|>',
  '<|call|>',
  '<end_of_turn>',
  '<end_of_utterance>',
  '<turn|>',
  '<|tool_response>',
  '<eos>',
  '<|eot|>',
  '<｜end▁of▁sentence｜>',
  '<EOT>',
]);

/** What a file says of its tokens, whichever way it splits text. */
export interface GgufTokens {
  /** By id. An unused id has an empty piece. */
  pieces: string[];
  /** The tokens that stand for their own spelling, as `tokenizer.json` lists them. */
  added: { id: number; content: string; special: boolean }[];
  eog: number[];
}

/** Undefined for a key that is absent. */
export function listAt(metadata: Metadata, key: string, type: 'string'): string[] | undefined;
export function listAt(
  metadata: Metadata,
  key: string,
  type: 'number',
  length?: number,
): number[] | undefined;
export function listAt(metadata: Metadata, key: string, type: string, length = 0): unknown[] | undefined {
  const list = metadata(key);
  if (list === undefined) return undefined;
  // A file's array holds one type.
  if (Array.isArray(list) && list.length >= length && (list.length === 0 || typeof list[0] === type))
    return list;
  throw new GgufError(
    `This GGUF file is damaged: its ${key} is not a list of ${length ? `${length} ` : ''}${type}s.`,
  );
}

export function readGgufTokens(metadata: Metadata): GgufTokens {
  const spellings = metadata('tokenizer.ggml.tokens');
  if (!Array.isArray(spellings) || typeof spellings[0] !== 'string') {
    throw new GgufError('This GGUF file has no vocabulary. Of a split model, give the first part.');
  }
  const types = listAt(metadata, 'tokenizer.ggml.token_type', 'number', spellings.length) ?? [];
  const eog = [
    ...END_KEYS.map((name) => metadata(`tokenizer.ggml.${name}_token_id`)),
    // Ollama's conversions list them.
    ...(listAt(metadata, 'tokenizer.ggml.eos_token_ids', 'number') ?? []),
  ].filter((id): id is number => typeof id === 'number' && id in spellings);
  // In OpenAI's harmony format <|end|> closes one message of a turn, and the turn goes on.
  const isHarmony = spellings.includes('<|call|>');

  const added: GgufTokens['added'] = [];
  const pieces = spellings.map((content: string, id) => {
    // Some converters mark the end of a turn as text. A template could then not write it.
    const isEnd = END_SPELLINGS.has(content) && !(isHarmony && content === '<|end|>');
    if (isEnd) eog.push(id);
    const special = isEnd || types[id] === TokenType.Control || types[id] === TokenType.Unknown;
    if (content && (special || types[id] === TokenType.UserDefined)) added.push({ id, content, special });
    return types[id] === TokenType.Unused ? '' : content;
  });
  return { pieces, added, eog: [...new Set(eog)] };
}

export function listGgufTokens(metadata: Metadata): { list: TokenList; eog: number[] } {
  const { pieces, added, eog } = readGgufTokens(metadata);
  const kind = metadata('tokenizer.ggml.model');
  const decoder = DECODERS.get(kind);
  if (!decoder) throw new TypeError(`This "${kind}" tokenizer is neither byte-level BPE nor SentencePiece.`);
  const vocab = pieces.map((piece): [string, number] => [piece, 0]);
  return {
    list: listTokenizerJson({ model: { vocab }, added_tokens: added, decoder: { type: decoder } }),
    eog,
  };
}
