export const BYTES_PER_FLOAT = { F32: 4, F16: 2, BF16: 2 };
export type FloatType = keyof typeof BYTES_PER_FLOAT;

/** `bytes` must be aligned to the type's width. Float32 comes back as a view, not a copy. */
export function toFloat32(bytes: Uint8Array, type: FloatType): Float32Array {
  const count = bytes.length / BYTES_PER_FLOAT[type];
  if (type === 'F32') return new Float32Array(bytes.buffer, bytes.byteOffset, count);

  const halves = new Uint16Array(bytes.buffer, bytes.byteOffset, count);
  const floats = new Float32Array(count);
  if (type === 'BF16') {
    const bits = new Uint32Array(floats.buffer);
    for (let i = 0; i < count; i++) bits[i] = halves[i] << 16;
  } else {
    for (let i = 0; i < count; i++) floats[i] = FLOAT16_VALUES[halves[i]];
  }
  return floats;
}

/** Node 20 has no Float16Array. The bits are a sign, 5 of exponent and 10 of fraction. */
const FLOAT16_VALUES = Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
});
