import { buildTrie, NO_NODE, nodeAt, type PackedTokens, type TokenTrie } from './token-trie.ts';

export const Role = {
  /** An id with no token or no bytes, such as padding. */
  Unused: 0,
  Text: 1,
  /** Its bytes are only its spelling: it never stands for text. */
  Control: 2,
  End: 3,
} as const;

export interface TokenList extends PackedTokens {
  readonly controls: Iterable<number>;
}

export interface TableOptions {
  /** The end-of-generation tokens. */
  eog: readonly number[];
  /** The length of the model's logits. Default: one past the last token. */
  size?: number;
}

const LONGEST_TOKEN_BYTES = 0xffff;

/** What each token id is. */
export class TokenTable {
  readonly size: number;
  readonly wordCount: number;
  readonly roles: Uint8Array;
  readonly ends: readonly number[];
  readonly trie: TokenTrie;
  /** Control tokens by their spelling. */
  readonly controls = new Map<string, number>();
  readonly packed: PackedTokens;
  readonly #anyControl: RegExp;

  constructor({ bytes, offsets, controls }: TokenList, { eog, size }: TableOptions) {
    const count = offsets.length - 1;
    this.size = size ?? eog.reduce((most, id) => (id >= most ? id + 1 : most), count);
    const stray = eog.find((id) => !Number.isInteger(id) || id < 0 || id >= this.size);
    if (stray !== undefined) throw new RangeError(`\`eog\` holds ${stray}, which is not a token id.`);
    if (!Number.isInteger(this.size) || this.size < 1) {
      throw new RangeError(`A vocabulary's size must be a positive integer, not ${this.size}.`);
    }

    this.packed = { bytes, offsets };
    this.wordCount = (this.size + 31) >> 5;
    this.ends = [...new Set(eog)];
    const roles = (this.roles = new Uint8Array(this.size));
    for (let id = 0; id < count; id++) {
      const length = offsets[id + 1] - offsets[id];
      if (length > LONGEST_TOKEN_BYTES)
        throw new RangeError(`Token ${id} is over ${LONGEST_TOKEN_BYTES} bytes long.`);
      if (length > 0) roles[id] = Role.Text;
    }
    for (const id of controls) if (roles[id] === Role.Text) roles[id] = Role.Control;
    for (const id of eog) roles[id] = Role.End;

    const texts = new Int32Array(this.size);
    let textCount = 0;
    const decoder = new TextDecoder();
    for (let id = 0; id < this.size; id++) {
      if (roles[id] === Role.Text) texts[textCount++] = id;
      else if (roles[id] === Role.Control) this.controls.set(decoder.decode(this.bytesOf(id)), id);
    }
    const spellings = [...this.controls.keys()].sort((a, b) => b.length - a.length);
    this.#anyControl = new RegExp(
      spellings.map((text) => text.replace(/\W/g, '\\$&')).join('|') || '[]',
      'g',
    );
    this.trie = buildTrie(this.packed, texts.subarray(0, textCount));
  }

  bytesOf(id: number): Uint8Array {
    const { bytes, offsets } = this.packed;
    return id >= 0 && id < offsets.length - 1
      ? bytes.subarray(offsets[id], offsets[id + 1])
      : new Uint8Array();
  }

  spellsControl(text: string): boolean {
    return text.search(this.#anyControl) >= 0;
  }

  /** Where `text` spells out control tokens. */
  findControls(text: string): Iterable<RegExpExecArray> {
    // `matchAll` copies the expression, which costs more than the search.
    return this.spellsControl(text) ? text.matchAll(this.#anyControl) : [];
  }

  /** The token that is spelt exactly so. Control and end tokens come before text. */
  find(spelling: string): number | undefined {
    const wanted = new TextEncoder().encode(spelling);
    const special =
      this.controls.get(spelling) ?? this.ends.find((id) => this.bytesOf(id).join() === wanted.join());
    if (special !== undefined) return special;

    const { firstToken, tokens } = this.trie;
    const node = nodeAt(this.trie, wanted);
    if (node === NO_NODE) return undefined;
    return tokens.subarray(firstToken[node], firstToken[node + 1]).at(-1);
  }
}
