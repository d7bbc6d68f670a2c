import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { ID_LENGTH } from '../../grammar/frontends/tools/index.ts';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** Ids follow from the prompt and the seed: a repeated request repeats them, and each turn has its own. */
export function callIds(prompt: readonly number[], seed: number): () => string {
  const generator = mersenne(prompt.reduce((hash, token) => Math.imul(hash ^ token, 0x01000193), seed));
  const draw = (): string => ALPHABET[uniformInt(generator, 0, ALPHABET.length - 1)];
  return () => Array.from({ length: ID_LENGTH }, draw).join('');
}
