import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { dequantise } from '../weights/dequantise.ts';
import { floatTensor } from '../weights/derived-tensors.ts';
import { BLOCK_TYPES, rowBytes, type BlockTypeName } from '../weights/tensor-types.ts';
import type { Tensor } from '../weights/tensor.ts';
import type { Weights } from '../weights/weights.ts';

const WIDTH = 1024;
const FEED_FORWARD_WIDTH = 2816;
const KEY_WIDTH = 256;
const LAYERS = 8;
const VOCABULARY_SIZE = 8192;

const SETTINGS: Record<string, unknown> = {
  'general.architecture': 'llama',
  'llama.block_count': LAYERS,
  'llama.embedding_length': WIDTH,
  'llama.feed_forward_length': FEED_FORWARD_WIDTH,
  'llama.attention.head_count': 16,
  'llama.attention.head_count_kv': 4,
  'llama.attention.layer_norm_rms_epsilon': 1e-5,
};

/** The types that people's files are mostly made of. */
const LAYER_MATRICES: [name: string, type: BlockTypeName, rows: number, columns: number][] = [
  ['attn_q', 'Q4_0', WIDTH, WIDTH],
  ['attn_k', 'Q8_0', KEY_WIDTH, WIDTH],
  ['attn_v', 'Q6_K', KEY_WIDTH, WIDTH],
  ['attn_output', 'Q5_0', WIDTH, WIDTH],
  ['ffn_gate', 'Q4_K', FEED_FORWARD_WIDTH, WIDTH],
  ['ffn_up', 'Q4_K', FEED_FORWARD_WIDTH, WIDTH],
  ['ffn_down', 'Q6_K', WIDTH, FEED_FORWARD_WIDTH],
];

/** A matrix repeats this many blocks. It is a prime, so that neighbouring rows differ. */
const DISTINCT_BLOCKS = 251;
const HALF_ONE = 0x3c00;

/** A llama of about 100 million random weights, which are made as they are read. */
export function sampleModel(): Weights {
  const gain = (name: string): Tensor =>
    floatTensor(`${name}.weight`, { columns: WIDTH }, () => Array(WIDTH).fill(1));
  const tensors = [randomMatrix('token_embd', 'Q8_0', VOCABULARY_SIZE, WIDTH, 0), gain('output_norm')];
  for (let layer = 0; layer < LAYERS; layer++) {
    tensors.push(gain(`blk.${layer}.attn_norm`), gain(`blk.${layer}.ffn_norm`));
    for (const [name, type, rows, columns] of LAYER_MATRICES)
      tensors.push(randomMatrix(`blk.${layer}.${name}`, type, rows, columns, tensors.length));
  }
  return {
    setting: (key) => SETTINGS[key],
    tensors: new Map(tensors.map((tensor) => [tensor.name, tensor])),
  };
}

function randomMatrix(
  name: string,
  type: BlockTypeName,
  rows: number,
  columns: number,
  seed: number,
): Tensor {
  const pattern = randomBlocks(type, columns ** -0.5, seed);
  const stride = rowBytes(type, columns);
  async function readRows(firstRow: number, endRow: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array((endRow - firstRow) * stride);
    for (let filled = 0; filled < bytes.length;) {
      const start = (firstRow * stride + filled) % pattern.length;
      const piece = pattern.subarray(start, start + bytes.length - filled);
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes;
  }
  return { name: `${name}.weight`, type, rows, columns, readRows };
}

/** Blocks whose weights have a mean near 0, and a root mean square of at most `size`. */
function randomBlocks(typeName: BlockTypeName, size: number, seed: number): Uint8Array {
  const type = BLOCK_TYPES[typeName];
  const generator = mersenne(seed);
  const bytes = Uint8Array.from({ length: DISTINCT_BLOCKS * type.bytes }, () =>
    uniformInt(generator, 0, 255),
  );
  const view = new DataView(bytes.buffer);
  function setScales(half: number): void {
    for (let block = 0; block < bytes.length; block += type.bytes) {
      const signed = half | (uniformInt(generator, 0, 1) << 15);
      view.setUint16(block + type.scaleByte, signed, true);
      if (type.minimum) view.setUint16(block + type.minimum.byte, signed, true);
    }
  }
  setScales(HALF_ONE);
  const unscaled = dequantise(bytes, typeName);
  const unscaledSize = Math.sqrt(unscaled.reduce((sum, weight) => sum + weight ** 2, 0) / unscaled.length);
  setScales(halfPowerOfTwo(Math.floor(Math.log2(size / unscaledSize))));
  return bytes;
}

/** The bits of a float16, which is subnormal under 2⁻¹⁴. */
function halfPowerOfTwo(exponent: number): number {
  return exponent >= -14 ? (exponent + 15) << 10 : 1 << (exponent + 24);
}
