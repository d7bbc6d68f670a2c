import { Vocabulary, type Matcher } from '../index.ts';

export interface TestVocabulary {
  vocabulary: Vocabulary;
  /** The bytes of the text tokens, whose ids come first. */
  pieces: number[][];
  control: number;
  ends: number[];
}

export const utf8 = (text: string) => [...new TextEncoder().encode(text)];

const PADDING = 5;

function finish(json: object, pieces: number[][], cacheBytes?: number): TestVocabulary {
  const added_tokens = ['<|control|>', '<|end|>', '<|stop|>'].map((content, index) => ({
    id: pieces.length + index,
    content,
    special: true,
  }));
  const ends = [pieces.length + 1, pieces.length + 2];
  const options = { eog: ends, size: pieces.length + added_tokens.length + PADDING, cacheBytes };
  const vocabulary = Vocabulary.fromTokenizerJson({ ...json, added_tokens }, options);
  return { vocabulary, pieces, control: pieces.length, ends };
}

const numbered = (names: string[]) => Object.fromEntries(names.map((name, id) => [name, id]));

export function byteLevelVocabulary(pieces: number[][], cacheBytes?: number): TestVocabulary {
  const standIn = (byte: number) => {
    if (byte <= 0x20) return byte + 0x100;
    if (byte >= 0x7f && byte <= 0xa0) return byte - 0x7f + 0x121;
    return byte === 0xad ? 0x143 : byte;
  };
  const vocab = numbered(pieces.map((bytes) => String.fromCharCode(...bytes.map(standIn))));
  return finish({ model: { type: 'BPE', vocab }, decoder: { type: 'ByteLevel' } }, pieces, cacheBytes);
}

export function sentencePieceVocabulary(
  bytes: number[],
  words: string[],
  cacheBytes?: number,
): TestVocabulary {
  const names = [
    ...bytes.map((byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`),
    ...words.map((word) => word.replaceAll(' ', '▁')),
  ];
  const decoders = [{ type: 'Replace', pattern: { String: '▁' }, content: ' ' }, { type: 'ByteFallback' }];
  const json = {
    model: { type: 'BPE', vocab: numbered(names), byte_fallback: true },
    decoder: { type: 'Sequence', decoders },
  };
  return finish(json, [...bytes.map((byte) => [byte]), ...words.map(utf8)], cacheBytes);
}

export function allowedIds(matcher: Matcher): number[] {
  const mask = matcher.mask();
  return Array.from({ length: 32 * mask.length }, (_, id) => id).filter((id) => mask[id >> 5] & (1 << id));
}
