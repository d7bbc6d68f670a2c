import type { TokenList } from './token-table.ts';
import {
  addedTokensOf,
  componentsOf,
  modelPiecesOf,
  textAt,
  type Component,
  type TokenizerJson,
} from './tokenizer-json.ts';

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

function chooseSpellers(json: TokenizerJson): { own: Speller; added: Speller } {
  const { model } = json;
  const components = componentsOf(json);
  const find = (type: string): Component | undefined => components.find((part) => part.type === type);
  // Such markers make a token's text depend on its neighbours.
  if (!model?.end_of_word_suffix && !model?.continuing_subword_prefix) {
    if (find('ByteLevel')) return { own: byteLevelSpeller(), added: spellText };
    const byteFallback = Boolean(model?.byte_fallback || find('ByteFallback'));
    const space =
      textAt('replacement', find('Metaspace')?.replacement) ??
      textAt('pattern.String', find('Replace')?.pattern?.String);
    if (space || byteFallback) {
      const speller = sentencePieceSpeller(space ?? '▁', byteFallback);
      return { own: speller, added: speller };
    }
  }
  const type = textAt('model.type', model?.type) ?? '';
  throw new TypeError(`This ${type} tokenizer is neither byte-level BPE nor SentencePiece.`);
}

export function listTokenizerJson(json: TokenizerJson): TokenList {
  const { pieces, unknown } = modelPiecesOf(json);
  const spellers = chooseSpellers(json);

  const controls = unknown === undefined ? [] : [unknown];
  const added = new Map<number, Speller>();
  for (const { id, content, special } of addedTokensOf(json)) {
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
