export type Dtype = 'float32' | 'float16' | 'bfloat16';

export interface NamedTensor {
  name: string;
  shape: number[];
  values: Float32Array;
}

const HEADER_NAMES = { float32: 'F32', float16: 'F16', bfloat16: 'BF16' };

/** Rounds towards zero. Good for values under 65,536 in size. */
function float16Bits(value: number) {
  const size = Math.abs(value);
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + Math.floor(size * 2 ** (10 - exponent)));
}

function encode(values: Float32Array, dtype: Dtype) {
  if (dtype === 'float32') return Buffer.from(values.buffer);
  if (dtype === 'float16') return Buffer.from(Uint16Array.from(values, float16Bits).buffer);
  return Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
}

export function writeSafetensors(tensors: NamedTensor[], dtype: Dtype): Buffer {
  const bodies = tensors.map(({ values }) => encode(values, dtype));
  let offset = 0;
  const entries = tensors.map(({ name, shape }, index) => [
    name,
    { dtype: HEADER_NAMES[dtype], shape, data_offsets: [offset, (offset += bodies[index].length)] },
  ]);
  const header = Buffer.from(
    JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }),
  );
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...bodies]);
}
