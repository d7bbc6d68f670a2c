import { Tokenizer, type BPE } from '@huggingface/tokenizers';

interface PairModel {
  merges?: (string | string[])[];
  /** Not in a real `tokenizer.json`. SentencePiece joins the pair that spells the piece of lowest rank. */
  piece_ranks?: (number | undefined)[];
}

type RankOf = (left: string, right: string) => number | undefined;

/** Stands in for the library's table, whose keys are pairs as JSON text. */
class RanksOnDemand extends Map<string, number> {
  readonly #rankOf: RankOf;

  constructor(rankOf: RankOf) {
    super();
    this.#rankOf = rankOf;
  }

  override get(pair: string): number | undefined {
    return this.#rankOf(...(JSON.parse(pair) as [string, string]));
  }
}

/**
 * The library's tokenizer, with pairs ranked as a GGUF file ranks them. Listing SentencePiece's pairs, or
 * rewriting half a million merges as the library's keys, would add seconds to a load.
 */
export function openTokenizer(tokenizerJson: object, tokenizerConfig: object): Tokenizer {
  const { model } = tokenizerJson as { model?: PairModel };
  const { merges = [], piece_ranks: pieceRanks } = model ?? {};
  if (!pieceRanks && typeof merges[0] !== 'string') return new Tokenizer(tokenizerJson, tokenizerConfig);

  const tokenizer = new Tokenizer({ ...tokenizerJson, model: { ...model, merges: [] } }, tokenizerConfig);
  const mergeRanks = new Map<unknown, number>();
  merges.forEach((merge, rank) => mergeRanks.set(merge, rank));
  const controls = new Set(
    [...tokenizer.get_added_tokens_decoder().values()].flatMap(({ special, content }) =>
      special ? content : [],
    ),
  );
  (tokenizer.model as BPE).bpe_ranks = new RanksOnDemand((left, right) => {
    // Quoted text must not be joined into the token that it spells.
    if (controls.has(left + right)) return undefined;
    return pieceRanks
      ? pieceRanks[tokenizer.token_to_id(left + right) ?? -1]
      : mergeRanks.get(`${left} ${right}`);
  });
  return tokenizer;
}
