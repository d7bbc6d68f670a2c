import type { TokenList } from './token-table.ts';

interface Component {
  type?: string;
  decoders?: Component[];
  pretokenizers?: Component[];
  pattern?: { String?: string };
  replacement?: string;
}

/** The parts of Hugging Face's `tokenizer.json` that say which bytes a token is. */
interface TokenizerJson {
  model?: {
    type?: string;
    vocab?: Record<string, number> | [piece: string, score: number][];
    byte_fallback?: boolean;
    unk_token?: string | null;
    unk_id?: number | null;
    end_of_word_suffix?: string | null;
    continuing_subword_prefix?: string | null;
  };
  added_tokens?: { id: number; content: string; special?: boolean }[];
  decoder?: Component | null;
  pre_tokenizer?: Component | null;
}

/** Writes a piece's bytes at `offset`, and returns how many they are. */
type Speller = (piece: string, bytes: Uint8Array, offset: number) => number;

const encoder = new TextEncoder();
const spellText: Speller = (piece, bytes, offset) =>
  encoder.encodeInto(piece, bytes.subarray(offset)).written;

/** Byte-level BPE writes each printable Latin-1 byte as itself, and the others from U+0100 up. */
function byteLevelSpeller(): Speller {
  const byteOf = new Int16Array(0x144).fill(-1);
  for (let byte = 0, standIn = 0x100; byte < 256; byte++) {
    const printable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
    byteOf[printable ? byte : standIn++] = byte;
  }
  return (piece, bytes, offset) => {
    for (let i = 0; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (code >= byteOf.length || byteOf[code] < 0) return spellText(piece, bytes, offset);
      bytes[offset + i] = byteOf[code];
    }
    return piece.length;
  };
}

function sentencePieceSpeller(space: string, byteFallback: boolean): Speller {
  return (piece, bytes, offset) => {
    if (byteFallback && /^<0x[\dA-Fa-f]{2}>$/.test(piece)) {
      bytes[offset] = parseInt(piece.slice(3, 5), 16);
      return 1;
    }
    return spellText(piece.replaceAll(space, ' '), bytes, offset);
  };
}

function flatten(component: Component | null | undefined): Component[] {
  if (!component) return [];
  return [component, ...(component.decoders ?? component.pretokenizers ?? []).flatMap(flatten)];
}

function chooseSpellers({ model, decoder, pre_tokenizer }: TokenizerJson): { own: Speller; added: Speller } {
  const components = [...flatten(decoder), ...flatten(pre_tokenizer)];
  const find = (type: string): Component | undefined => components.find((part) => part.type === type);
  // Such markers make a token's text depend on its neighbours.
  if (!model?.end_of_word_suffix && !model?.continuing_subword_prefix) {
    if (find('ByteLevel')) return { own: byteLevelSpeller(), added: spellText };
    const byteFallback = Boolean(model?.byte_fallback || find('ByteFallback'));
    const space = find('Metaspace')?.replacement ?? find('Replace')?.pattern?.String;
    if (space || byteFallback) {
      const speller = sentencePieceSpeller(space ?? '▁', byteFallback);
      return { own: speller, added: speller };
    }
  }
  throw new TypeError(`This ${model?.type ?? ''} tokenizer is neither byte-level BPE nor SentencePiece.`);
}

export function listTokenizerJson(json: TokenizerJson): TokenList {
  const vocab = json?.model?.vocab;
  if (!vocab) throw new TypeError('Expected a parsed tokenizer.json, but it has no `model.vocab`.');
  const spellers = chooseSpellers(json);

  let pieces: (string | undefined)[];
  const controls: number[] = [];
  if (Array.isArray(vocab)) {
    pieces = vocab.map(([piece]) => piece);
    controls.push(json.model?.unk_id ?? -1);
  } else {
    const keys = Object.keys(vocab);
    pieces = new Array(keys.length);
    for (const piece of keys) pieces[vocab[piece]] = piece;
    if (json.model?.unk_token) controls.push(vocab[json.model.unk_token]);
  }
  const added = new Map<number, Speller>();
  for (const { id, content, special } of json.added_tokens ?? []) {
    pieces[id] = content;
    added.set(id, special ? spellText : spellers.added);
    if (special) controls.push(id);
  }

  const bytes = new Uint8Array(3 * pieces.reduce((units, piece) => units + (piece?.length ?? 0), 0));
  const offsets = new Int32Array(pieces.length + 1);
  for (let id = 0; id < pieces.length; id++) {
    const spell = added.get(id) ?? spellers.own;
    offsets[id + 1] = offsets[id] + spell(pieces[id] ?? '', bytes, offsets[id]);
  }
  return { bytes: bytes.slice(0, offsets[pieces.length]), offsets, controls };
}

export function listPieces(pieces: readonly Uint8Array[]): TokenList {
  const offsets = new Int32Array(pieces.length + 1);
  for (const [id, piece] of pieces.entries()) {
    if (!ArrayBuffer.isView(piece)) throw new TypeError(`Piece ${id} is not a Uint8Array.`);
    offsets[id + 1] = offsets[id] + piece.length;
  }
  const bytes = new Uint8Array(offsets[pieces.length]);
  pieces.forEach((piece, id) => bytes.set(piece, offsets[id]));
  return { bytes, offsets, controls: [] };
}
