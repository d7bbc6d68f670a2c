import { readJsonSchema } from '../frontends/json-schema/index.ts';
import { NARROW_OPTIONS } from '../frontends/json-schema/options.ts';
import { writeJson } from '../frontends/tools/syntaxes/json.ts';
import type { Json } from '../frontends/json-schema/document/json.ts';
import type { MaskCache } from '../matcher/mask-cache.ts';
import { Position } from '../matcher/position.ts';
import { childOf, NO_NODE, ROOT, type TokenTrie } from '../vocabulary/token-trie.ts';
import { examples, type Example } from './examples.ts';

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
  const follow = ([schema, value]: Example, isNarrow: boolean): void => {
    const { ruleSet } = readJsonSchema(JSON.stringify(schema), isNarrow ? NARROW_OPTIONS : {});
    let position: Position | undefined = Position.start(cache, ruleSet);
    for (const token of [...longestTokens(trie, writeJson(value as Json)), ...ends.slice(0, 1)]) {
      // A token that is allowed next keeps the mask from being empty.
      const next: Position | undefined = position.after(token);
      if (!next) return;
      position.allowed.paint(mask);
      position = next;
    }
  };
  let round = 0;
  for (const example of examples()) yield follow(example, ++round % NARROW_EVERY === 0);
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
