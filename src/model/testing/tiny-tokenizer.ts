const CONTROL_TOKENS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];
const MERGES = ['t h', 'th e', 'Ġ the', 'i n', 'e r', 'y e', 'ye s', 'n o', '1 2', ', Ġ', '" ]'];

export const TINY_END_TOKEN = 256 + MERGES.length + CONTROL_TOKENS.indexOf('<|im_end|>');

/** Byte-level BPE writes a visible byte as itself, and numbers the others from U+0100. */
function byteCharacters() {
  let next = 256;
  const visible = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(visible(byte) ? byte : next++));
}

/** Ids 0 to 255 are the bytes; then come a few merges, then ChatML's tokens. */
export function tinyTokenizerJson() {
  const pieces = [...byteCharacters(), ...MERGES.map((merge) => merge.replace(' ', ''))];
  const byteLevel = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: true, use_regex: true };
  return {
    version: '1.0',
    added_tokens: CONTROL_TOKENS.map((content, index) => ({
      id: pieces.length + index,
      content,
      special: true,
      normalized: false,
      single_word: false,
      lstrip: false,
      rstrip: false,
    })),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: { type: 'BPE', vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])), merges: MERGES },
  };
}

export const tinyTokenizerConfig = {
  eos_token: '<|im_end|>',
  chat_template:
    "{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}" +
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}",
};
