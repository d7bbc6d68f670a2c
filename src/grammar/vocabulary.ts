import { readGgufMetadata, type GgufFile } from './vocabulary/gguf/metadata.ts';
import { listGgufTokens } from './vocabulary/gguf/tokens.ts';
import { endIdsOf, idOf, tokenizerJsonOf } from './given.ts';
import { MaskCache } from './matcher/mask-cache.ts';
import { listPieces, listTokenizerJson } from './vocabulary/token-list.ts';
import { Role, TokenTable, type TokenList } from './vocabulary/token-table.ts';
import { warmUp } from './warm-up/warm-up.ts';

export interface VocabularyOptions {
  /** The ids of all end-of-generation tokens, or of the only one. */
  eog: readonly (number | bigint)[] | number | bigint;
  /** The length of the model's logits, if they are padded. */
  size?: number;
  /** About how much memory the cached automata and masks may take. Default: 128 MiB. */
  cacheBytes?: number;
  /** Whether to spend up to a second now on making the first masks quick. Default: true. */
  warmUp?: boolean;
}

/** The package's own way into a vocabulary; the entry does not export it. */
export let cacheOf: (vocabulary: Vocabulary) => MaskCache;

/** A model's tokens, with the masks that all its grammars share. Make one for each model. */
export class Vocabulary {
  readonly #cache: MaskCache;

  static {
    cacheOf = (vocabulary) => vocabulary.#cache;
  }

  private constructor(list: TokenList, options: VocabularyOptions) {
    const eog = endIdsOf(options?.eog);
    this.#cache = new MaskCache(new TokenTable(list, { eog, size: options.size }), options.cacheBytes);
    if (options.warmUp !== false) Array.from(warmUp(this.#cache));
  }

  /** From `tokenizer.json`, parsed or not: byte-level BPE or SentencePiece. */
  static fromTokenizerJson(json: object | string, options: VocabularyOptions): Vocabulary {
    return new Vocabulary(listTokenizerJson(tokenizerJsonOf(json)), options);
  }

  /**
   * From a GGUF file, or its start: the weights are not read. `eog` defaults to the end tokens that the
   * file declares, and the tokens that are spelt like one.
   */
  static async fromGguf(
    file: GgufFile | Uint8Array | ArrayBuffer,
    options: Partial<VocabularyOptions> = {},
  ): Promise<Vocabulary> {
    const { list, eog } = listGgufTokens(await readGgufMetadata(file));
    return new Vocabulary(list, { ...options, eog: options.eog ?? eog });
  }

  /** From each token's bytes, by id. An empty piece is never allowed, unless it ends generation. */
  static fromPieces(pieces: readonly Uint8Array[], options: VocabularyOptions): Vocabulary {
    return new Vocabulary(listPieces(pieces), options);
  }

  /** The number of ids, padding included. */
  get size(): number {
    return this.#cache.tokens.size;
  }

  /** A token's text, or a control token's spelling. Empty for an id with no token. */
  bytesOf(id: number | bigint): Uint8Array {
    return this.#cache.tokens.bytesOf(idOf(id)).slice();
  }

  isControl(id: number | bigint): boolean {
    return this.#cache.tokens.roles[idOf(id)] >= Role.Control;
  }

  isEnd(id: number | bigint): boolean {
    return this.#cache.tokens.roles[idOf(id)] === Role.End;
  }
}
