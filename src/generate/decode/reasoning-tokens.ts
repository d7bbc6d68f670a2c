import type { ChatFormat } from '../prompt/chat-format.ts';
import type { ReasoningStyle } from '../prompt/reasoning-style.ts';
import { cacheOf } from '../../grammar/vocabulary.ts';
import { fragmentTokens } from './fragment-tokens.ts';
import { freeMask } from './free-mask.ts';
import { forbid } from '../sampling/mask-bits.ts';

/** A reasoning style in one model's tokens. */
export interface ReasoningTokens {
  style: ReasoningStyle;
  open: number[];
  /** Whether the first token of `open` can mean nothing else, so that the model can choose by it. */
  hasOwnOpener: boolean;
  close: number[];
  gap: number[];
  /** What the block may hold, and its closing marker. */
  mask: Uint32Array;
  /** The same, less the end tokens. */
  endlessMask: Uint32Array;
  /** The texts of the tokens that could finish the closing marker and go on. */
  straddlers: Map<number, string>;
}

export function reasoningTokensOf(format: ChatFormat, style: ReasoningStyle): ReasoningTokens {
  const { vocabulary } = format;
  const table = cacheOf(vocabulary).tokens;
  const textTokens = (text: string): number[] =>
    fragmentTokens(table, (whole) => format.encodeText(whole), [], new TextEncoder().encode(text));
  const markerTokens = (marker: string): number[] => {
    const own = format.addedTokenAtStartOf(marker);
    return own ? [own.id, ...textTokens(marker.slice(own.spelling.length))] : textTokens(marker);
  };

  const close = markerTokens(style.close);
  const mask = freeMask(vocabulary, close);
  const endlessMask = mask.slice();
  for (const end of table.ends) forbid(endlessMask, end);

  const decoder = new TextDecoder();
  const lastByte = style.close.charCodeAt(style.close.length - 1);
  const straddlers = new Map<number, string>();
  for (let id = 0; id < vocabulary.size; id++) {
    const bytes = table.bytesOf(id);
    if (bytes.subarray(0, -1).includes(lastByte)) straddlers.set(id, decoder.decode(bytes));
  }
  return {
    style,
    open: markerTokens(style.open),
    hasOwnOpener: format.addedTokenAtStartOf(style.open) !== undefined,
    close,
    gap: textTokens(style.gap),
    mask,
    endlessMask,
    straddlers,
  };
}
