import { PreTokenizer, type Tokenizer } from '@huggingface/tokenizers';
import { speedUpLongWords } from './long-words.ts';
import { openTokenizer } from './pair-ranks.ts';
import { unquote } from './quoting.ts';

/** Text to token ids. An added token's spelling becomes that token, unless it is quoted. */
export class TextTokenizer {
  /** Spellings by id. */
  readonly addedTokens: ReadonlyMap<number, string>;
  readonly #tokenizer: Tokenizer;

  constructor(tokenizerJson: object, tokenizerConfig: object) {
    const tokenizer = openTokenizer(tokenizerJson, tokenizerConfig);
    tokenizer.pre_tokenizer = new UnquotingPreTokenizer(tokenizer.pre_tokenizer);
    speedUpLongWords(tokenizer);
    this.#tokenizer = tokenizer;
    this.addedTokens = new Map(
      [...tokenizer.get_added_tokens_decoder()].map(([id, token]) => [id, token.content]),
    );
  }

  /** Adds no BOS: a chat template writes its own. */
  encode(text: string): number[] {
    return this.#tokenizer.encode(text, { add_special_tokens: false }).ids;
  }

  idOf(spelling: string): number | undefined {
    return this.#tokenizer.token_to_id(spelling);
  }

  /** Whether the tokenizer, left to itself, would start every text with this token. */
  prepends(spelling: string): boolean {
    return this.#tokenizer.encode('').tokens[0] === spelling;
  }
}

/** Runs after the library has split out added tokens, which is when quoted text can safely reappear. */
class UnquotingPreTokenizer extends PreTokenizer {
  readonly inner: PreTokenizer | null;

  constructor(inner: PreTokenizer | null) {
    super();
    this.inner = inner;
  }

  pre_tokenize_text(text: string, options?: Parameters<PreTokenizer['pre_tokenize']>[1]): string[] {
    return this.inner ? this.inner.pre_tokenize(unquote(text), options) : [unquote(text)];
  }
}
