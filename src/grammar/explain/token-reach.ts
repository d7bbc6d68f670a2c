import type { Vocabulary } from '../index.ts';
import { cacheOf } from '../vocabulary.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { Position } from '../matcher/position.ts';
import { verbatimDecoder } from '../vocabulary/utf8.ts';

/**
 * For a grammar that names tokens: whether any way to spell `text` in tokens matches, and how many UTF-16 units
 * the best one reaches. All ways are tried at once: those that reach one state at one byte go on as one.
 */
export function reachInTokens(
  ruleSet: RuleSet,
  text: string,
  vocabulary: Vocabulary,
): { matches: boolean; offset: number } {
  const bytes = new TextEncoder().encode(text);
  const cache = cacheOf(vocabulary);
  const tokensByFirstByte = Array.from({ length: 256 }, (): number[] => []);
  for (let id = 0; id < vocabulary.size; id++) {
    if (!vocabulary.isEnd(id)) tokensByFirstByte[cache.tokens.bytesOf(id)[0]]?.push(id);
  }

  const reached = [new Map([['start', Position.start(cache, ruleSet)]])];
  for (let at = 0; at < Math.min(bytes.length, reached.length); at++) {
    for (const id of reached[at] ? tokensByFirstByte[bytes[at]] : []) {
      const piece = cache.tokens.bytesOf(id);
      if (!piece.every((byte, index) => byte === bytes[at + index])) continue;
      for (const position of reached[at].values()) {
        const next = position.after(id);
        if (next)
          (reached[at + piece.length] ??= new Map()).set(`${next.locate().state}/${cache.epoch}`, next);
      }
    }
  }
  const atEnd = [...(reached[bytes.length]?.values() ?? [])];
  // As a stream, so that a character that was only begun is left out.
  const read = verbatimDecoder().decode(bytes.subarray(0, reached.length - 1), {
    stream: true,
  });
  return { matches: atEnd.some((position) => position.ends), offset: read.length };
}
