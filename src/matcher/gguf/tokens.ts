import { listTokenizerJson } from '../token-list.ts';
import type { TokenList } from '../token-table.ts';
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

export function listGgufTokens(metadata: Metadata): { list: TokenList; eog: number[] } {
  const pieces = metadata('tokenizer.ggml.tokens');
  if (!Array.isArray(pieces) || typeof pieces[0] !== 'string') {
    throw new TypeError('This GGUF file has no vocabulary. Of a split model, give the first part.');
  }
  const kind = metadata('tokenizer.ggml.model');
  const decoder = DECODERS.get(kind);
  if (!decoder) throw new TypeError(`This "${kind}" tokenizer is neither byte-level BPE nor SentencePiece.`);
  const types = (metadata('tokenizer.ggml.token_type') ?? []) as number[];

  const eog = END_KEYS.map((name) => metadata(`tokenizer.ggml.${name}_token_id`)).filter(
    (id): id is number => typeof id === 'number' && id in pieces,
  );
  // In OpenAI's harmony format <|end|> closes one message of a turn, and the turn goes on.
  const isHarmony = pieces.includes('<|call|>');
  const added: { id: number; content: string; special: boolean }[] = [];
  pieces.forEach((content: string, id) => {
    const special = types[id] === TokenType.Control || types[id] === TokenType.Unknown;
    if (special || types[id] === TokenType.UserDefined) added.push({ id, content, special });
    if (END_SPELLINGS.has(content) && !(isHarmony && content === '<|end|>')) eog.push(id);
  });

  const vocab = pieces.map((piece, id): [string, number] => [types[id] === TokenType.Unused ? '' : piece, 0]);
  return {
    list: listTokenizerJson({ model: { vocab }, added_tokens: added, decoder: { type: decoder } }),
    eog,
  };
}
