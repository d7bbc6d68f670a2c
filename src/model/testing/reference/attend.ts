import type { Attend, Heads } from '../../program.ts';
import { dot, joined, normalised, runsOf } from './arithmetic.ts';
import type { TokenStep } from './token-step.ts';

/** By position, then by head. */
type Entries = { keys: Float32Array[]; values: Float32Array[] }[];

export async function attend({ queries, store, cache, scale, window = Infinity }: Attend, step: TokenStep) {
  const entries = step.state<Entries>(cache, () => []);
  if (store) {
    entries[step.position] = {
      keys: await prepared(store.keys, cache.headSize, step),
      values: await prepared(store.values, cache.headSize, step),
    };
  }
  const seen = entries.slice(Math.max(0, step.position + 1 - window), step.position + 1);
  const heads = await prepared(queries, cache.headSize, step);
  return joined(
    heads.map((query, queryHead) => {
      const head = Math.floor(queryHead / (heads.length / cache.heads));
      const weights = softmax(seen.map(({ keys }) => scale * dot(query, keys[head])));
      return query.map((_, index) =>
        seen.reduce((sum, { values }, place) => sum + weights[place] * values[head][index], 0),
      );
    }),
  );
}

function softmax(scores: number[]) {
  const highest = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - highest));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

async function prepared({ input, norm, rope }: Heads, headSize: number, step: TokenStep) {
  let heads = runsOf(step.read(input), headSize);
  if (norm) {
    const [gain] = await step.rows(norm.gain);
    heads = heads.map((head) => normalised(head, gain, norm.epsilon));
  }
  if (!rope) return heads;
  const [frequencies] = await step.rows(rope.frequencies);
  return heads.map((head) => {
    const turned = head.slice();
    frequencies.forEach((frequency, pair) => {
      const [x, y] = rope.pairing === 'halves' ? [pair, pair + frequencies.length] : [2 * pair, 2 * pair + 1];
      const angle = step.position * frequency;
      turned[x] = rope.magnitude * (head[x] * Math.cos(angle) - head[y] * Math.sin(angle));
      turned[y] = rope.magnitude * (head[x] * Math.sin(angle) + head[y] * Math.cos(angle));
    });
    return turned;
  });
}
