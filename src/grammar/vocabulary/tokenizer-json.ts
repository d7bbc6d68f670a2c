export interface Component {
  type?: string;
  decoders?: Component[];
  pretokenizers?: Component[];
  pattern?: { String?: string };
  replacement?: string;
}

interface AddedToken {
  id: number;
  content: string;
  special?: boolean;
}

/** The parts of Hugging Face's `tokenizer.json` that say which bytes a token is. */
export interface TokenizerJson {
  model?: {
    type?: string;
    vocab?: Record<string, number> | [piece: string, score: number][];
    byte_fallback?: boolean;
    unk_token?: string | null;
    unk_id?: number | null;
    end_of_word_suffix?: string | null;
    continuing_subword_prefix?: string | null;
  };
  added_tokens?: AddedToken[];
  decoder?: Component | null;
  pre_tokenizer?: Component | null;
}

/** Tables are indexed by id, so one stray id could take gigabytes. The largest vocabularies have 262,144. */
const MOST_IDS = 2 ** 22;
const AN_ID = `an id from 0 to ${MOST_IDS - 1}`;

const isId = (id: number): boolean => Number.isInteger(id) && id >= 0 && id < MOST_IDS;

function misshapen(path: string, wanted: string): TypeError {
  return new TypeError(`Expected ${wanted} at \`${path}\` in tokenizer.json.`);
}

function listAt<Item>(path: string, list: Item[] | null | undefined): Item[] {
  if (!Array.isArray(list ?? [])) throw misshapen(path, 'a list');
  return list ?? [];
}

export function textAt(path: string, text: string | null | undefined): string | undefined {
  if (typeof (text ?? '') !== 'string') throw misshapen(path, 'a string');
  return text ?? undefined;
}

export function addedTokensOf(json: TokenizerJson): AddedToken[] {
  const tokens = listAt('added_tokens', json?.added_tokens);
  for (const [index, token] of tokens.entries()) {
    if (!isId(token?.id)) throw misshapen(`added_tokens[${index}].id`, AN_ID);
    if (typeof token.content !== 'string') throw misshapen(`added_tokens[${index}].content`, 'a string');
  }
  return tokens;
}

/** The model's own pieces by id, and the id of its unknown token. */
export function modelPiecesOf(json: TokenizerJson): { pieces: (string | undefined)[]; unknown?: number } {
  const { vocab, unk_id, unk_token } = json?.model ?? {};
  if (!vocab || typeof vocab !== 'object')
    throw new TypeError('Expected a parsed tokenizer.json, but it has no `model.vocab`.');
  if (Array.isArray(vocab)) {
    const stray = vocab.findIndex((entry) => !Array.isArray(entry) || typeof entry[0] !== 'string');
    if (stray >= 0) throw misshapen(`model.vocab[${stray}]`, 'a piece and its score');
    if (!isId(unk_id ?? 0)) throw misshapen('model.unk_id', AN_ID);
    return { pieces: vocab.map(([piece]) => piece), unknown: unk_id ?? undefined };
  }
  const keys = Object.keys(vocab);
  const pieces: (string | undefined)[] = new Array(keys.length);
  for (const piece of keys) {
    const id = vocab[piece];
    if (!isId(id)) throw misshapen(`model.vocab[${JSON.stringify(piece)}]`, AN_ID);
    pieces[id] = piece;
  }
  const unknown = textAt('model.unk_token', unk_token);
  return { pieces, unknown: unknown && Object.hasOwn(vocab, unknown) ? vocab[unknown] : undefined };
}

/** The decoder and the pre-tokenizer, with the members of their sequences. */
export function componentsOf({ decoder, pre_tokenizer }: TokenizerJson): Component[] {
  const flatten = (component: Component | null | undefined): Component[] => {
    if (!component) return [];
    const members = [
      ...listAt('decoders', component.decoders),
      ...listAt('pretokenizers', component.pretokenizers),
    ];
    return [component, ...members.flatMap(flatten)];
  };
  return [decoder, pre_tokenizer].flatMap(flatten);
}
