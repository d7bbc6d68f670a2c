import { Role, type TokenTable } from '../../grammar/vocabulary/token-table.ts';
import { isContinuation, verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';

/** Text to tokens, with no control token for its spelling. */
export type Encode = (text: string) => number[];

/** Tokenizers split text into words first, so a few tokens are context enough. */
const CONTEXT_TOKENS = 8;
const NEW_LINE = 0x0a;

const decoder = verbatimDecoder();

/**
 * The tokens in which the tokenizer would write `bytes` after the tokens `before`. None if it cannot
 * write exactly those bytes, as when it normalises them.
 */
export function fragmentTokens(
  table: TokenTable,
  encode: Encode,
  before: readonly number[],
  bytes: Uint8Array,
): number[] {
  // The context may merge with the fragment, and without one SentencePiece adds a space. Little merges with a new line.
  for (const context of [contextOf(table, before), [], [NEW_LINE]]) {
    const tokens = tailSpelling(table, encode(decoder.decode(Uint8Array.of(...context, ...bytes))), bytes);
    if (tokens) return tokens;
  }
  return [];
}

/** The last of the text, from the start of a character. */
function contextOf(table: TokenTable, before: readonly number[]): number[] {
  const recent = before.slice(-CONTEXT_TOKENS);
  const text = recent.slice(recent.findLastIndex((token) => table.roles[token] !== Role.Text) + 1);
  const bytes = text.flatMap((token) => [...table.bytesOf(token)]);
  while (isContinuation(bytes[0])) bytes.shift();
  return bytes;
}

/** The last few of `tokens`, if they are text and spell exactly `bytes`. */
function tailSpelling(table: TokenTable, tokens: number[], bytes: Uint8Array): number[] | undefined {
  let first = tokens.length;
  for (let end = bytes.length; end > 0;) {
    const token = tokens[--first];
    if (table.roles[token] !== Role.Text) return undefined;
    const spelling = table.bytesOf(token);
    end -= spelling.length;
    if (!spelling.every((byte, index) => byte === bytes[end + index])) return undefined;
  }
  return tokens.slice(first);
}
