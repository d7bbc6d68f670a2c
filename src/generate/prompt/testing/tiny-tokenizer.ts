const utf8 = new TextEncoder();

const CONTROLS = ['<s>', '</s>', '<|im_start|>', '<|im_end|>', '<|tool|>'];
const WORDS = ['yes', 'no', '▁yes', 'STOP'];

const byteName = (byte: number) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;
const PIECES = [...Array.from({ length: 256 }, (_, byte) => byteName(byte)), ...WORDS, ...CONTROLS];

export const TOKEN_COUNT = PIECES.length;

/** A SentencePiece-style tokenizer that encodes byte by byte: ids 0 to 255, a few words, then control tokens. */
export function tinyTokenizerJson({ addsBos = false } = {}) {
  const single = [{ SpecialToken: { id: '<s>', type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }];
  return {
    added_tokens: CONTROLS.map((content) => ({
      id: idOf(content),
      content,
      special: true,
      normalized: false,
    })),
    normalizer: null,
    pre_tokenizer: null,
    post_processor: addsBos ? { type: 'TemplateProcessing', single, pair: single } : null,
    decoder: {
      type: 'Sequence',
      decoders: [
        { type: 'Replace', pattern: { String: '▁' }, content: ' ' },
        { type: 'ByteFallback' },
        { type: 'Fuse' },
      ],
    },
    model: {
      type: 'BPE',
      byte_fallback: true,
      merges: [],
      vocab: Object.fromEntries(PIECES.map((piece, id) => [piece, id])),
    },
  };
}

export function idOf(piece: string): number {
  if (!PIECES.includes(piece)) throw new Error(`No token is spelt ${piece}`);
  return PIECES.indexOf(piece);
}

/** The byte tokens of a text. */
export function spell(text: string): number[] {
  return [...utf8.encode(text)];
}
