import { readJsonSchema } from '../frontends/json-schema/index.ts';
import { NARROW_OPTIONS } from '../frontends/json-schema/options.ts';
import { writeJson } from '../frontends/tools/syntaxes/json.ts';
import type { Json } from '../frontends/json-schema/document/json.ts';
import type { MaskCache } from '../matcher/mask-cache.ts';
import { Position } from '../matcher/position.ts';
import { childOf, NO_NODE, ROOT, type TokenTrie } from '../vocabulary/token-trie.ts';
import { examples } from './examples.ts';

/** With fewer tokens, as in a test, masks are quick from the start. */
const FEWEST_TOKENS = 10_000;
/** Every so many examples are read as the engine reads a schema, and the others as the library does. */
const NARROW_EVERY = 7;

/**
 * Follows outputs through schemas of our own, one for each step. That finds the splits of strings, numbers, formats and
 * punctuation, which all grammars share, and has the JavaScript engine optimise the matcher. It changes no mask.
 */
export function* warmUp(cache: MaskCache): Generator<void> {
  const { trie, ends, wordCount } = cache.tokens;
  if (trie.tokens.length < FEWEST_TOKENS) return;
  const mask = new Uint32Array(wordCount);
  let round = 0;
  for (const [schema, value] of examples()) {
    const { ruleSet } = readJsonSchema(JSON.stringify(schema), ++round % NARROW_EVERY ? {} : NARROW_OPTIONS);
    let position = Position.start(cache, ruleSet);
    const { epoch } = cache;
    for (const token of [...longestTokens(trie, writeJson(value as Json)), ...ends.slice(0, 1)]) {
      // A token that is allowed next keeps the mask from being empty.
      const next = position.after(token);
      if (!next) break;
      position.allowed.paint(mask);
      // The cache is too small to keep what is learnt.
      if (cache.epoch !== epoch) return;
      position = next;
    }
    yield;
  }
}

/** Stops at a byte that no token starts with. */
function longestTokens(trie: TokenTrie, text: string): number[] {
  const { firstToken, tokens } = trie;
  const bytes = new TextEncoder().encode(text);
  const found: number[] = [];
  for (let from = 0, count = -1; from < bytes.length && count < found.length;) {
    count = found.length;
    for (
      let at = from, node = ROOT;
      at < bytes.length && (node = childOf(trie, node, bytes[at++])) !== NO_NODE;
    ) {
      if (firstToken[node] < firstToken[node + 1]) [found[count], from] = [tokens[firstToken[node]], at];
    }
  }
  return found;
}
