import { BPE, type Tokenizer } from '@huggingface/tokenizers';
import FlatQueue from 'flatqueue';

const NONE = -1;
/** More than a word can have kinds of piece, so that two ids make one key. */
const ID_RANGE = 2 ** 22;

/**
 * The library makes several objects and a JSON text for each pair that it looks at, which takes seconds on a word as
 * long as a page of spaces. Words too long for its cache are merged here instead, in the same order.
 */
export function speedUpLongWords({ model }: Tokenizer): void {
  if (!(model instanceof BPE) || model.end_of_word_suffix || model.continuing_subword_suffix) return;
  const mergeShort = model.bpe.bind(model);
  model.bpe = (word) =>
    word.length < model.max_length_to_cache ? mergeShort(word) : merge(word, model.bpe_ranks);
}

function merge(word: string, ranks: ReadonlyMap<string, number>): string[] {
  const pieces: string[] = [];
  const ids = new Map<string, number>();
  const idOf = (piece: string): number => {
    if (!ids.has(piece)) ids.set(piece, pieces.push(piece) - 1);
    return ids.get(piece) as number;
  };
  const rankByPair = new Map<number, number>();
  const rankOf = (left: number, right: number): number => {
    const key = right * ID_RANGE + left;
    let rank = rankByPair.get(key);
    if (rank === undefined)
      rankByPair.set(key, (rank = ranks.get(JSON.stringify([pieces[left], pieces[right]])) ?? NONE));
    return rank;
  };

  // A linked list of pieces, each at the place of its first character.
  const pieceAt = Int32Array.from(Array.from(word), idOf);
  const { length } = pieceAt;
  const next = pieceAt.map((_, place) => place + 1);
  const previous = pieceAt.map((_, place) => place - 1);
  /** The lowest rank goes first, and of equals the leftmost. A queued pair that has another turn here is stale. */
  const turnAt = new Float64Array(length);
  const queue = new FlatQueue<number>();
  const offer = (place: number): void => {
    const rank = next[place] < length ? rankOf(pieceAt[place], pieceAt[next[place]]) : NONE;
    turnAt[place] = rank === NONE ? NONE : rank * length + place;
    if (rank !== NONE) queue.push(place, turnAt[place]);
  };

  for (let place = 0; place < length; place++) offer(place);
  while (queue.length > 0) {
    const turn = queue.peekValue();
    const left = queue.pop() as number;
    if (turnAt[left] !== turn) continue;
    const right = next[left];
    pieceAt[left] = idOf(pieces[pieceAt[left]] + pieces[pieceAt[right]]);
    turnAt[right] = NONE;
    next[left] = next[right];
    if (next[left] < length) previous[next[left]] = left;
    offer(left);
    if (left > 0) offer(previous[left]);
  }

  const merged: string[] = [];
  for (let place = 0; place < length; place = next[place]) merged.push(pieces[pieceAt[place]]);
  return merged;
}
