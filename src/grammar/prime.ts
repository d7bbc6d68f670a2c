import { readJsonSchema } from '../frontends/json-schema/index.ts';
import type { MaskCache } from '../matcher/mask-cache.ts';
import { Position } from '../matcher/position.ts';

/** A small trie is walked so quickly that there is nothing to gain. */
const FEWEST_TOKENS = 10_000;

const SCHEMA = { type: 'object', properties: { a: { type: 'array', items: { type: 'integer' } } } };
const TEXT = '{"a": [10, 2], "b": {"c": [-1.5, "d", {}, true]}, "e": ""}';

/** Works out the masks of JSON's strings, numbers and punctuation while the model loads, so that no request waits for them. */
export function prime(cache: MaskCache): void {
  const { tokens } = cache;
  if (tokens.trie.tokens.length < FEWEST_TOKENS) return;
  let position = Position.start(cache, readJsonSchema(SCHEMA, {}).constraint);
  for (const char of TEXT) {
    const token = tokens.find(char);
    // A mask is asked for only where it cannot be empty.
    const next: Position | undefined = token === undefined ? undefined : position.after(token);
    if (!next) return;
    void position.allowed;
    position = next;
  }
}
