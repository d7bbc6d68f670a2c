import { mersenne } from 'pure-rand/generator/mersenne';
import { dequantise } from '../weights/dequantise.ts';
import {
  BLOCK_TYPES,
  isFloatType,
  rowBytes,
  type BlockTypeName,
  type TensorType,
} from '../weights/tensor-types.ts';
import type { Tensor } from '../weights/tensor.ts';

const HALF_ONE = 0x3c00;

/** The same name gives the same numbers on every machine. */
export class Random {
  readonly #generator;

  constructor(name: string) {
    this.#generator = mersenne([...name].reduce((seed, letter) => (seed * 31 + letter.charCodeAt(0)) | 0, 7));
  }

  below(end: number) {
    return (this.#generator.next() >>> 0) % end;
  }

  between(low: number, high: number) {
    return low + ((high - low) * this.below(2 ** 24)) / 2 ** 24;
  }

  floats(length: number, low: number, high: number) {
    return Float32Array.from({ length }, () => this.between(low, high));
  }

  tokens(length: number, vocabularySize: number) {
    return Array.from({ length }, () => this.below(vocabularySize));
  }

  /** The bits of a float16 of either sign, near `size`. Under 2⁻¹⁴ it is subnormal. */
  half(size: number) {
    const exponent = Math.max(0, Math.floor(Math.log2(size)) + 15);
    return (this.below(2) << 15) | (exponent << 10) | this.below(1024);
  }

  /** Weights whose root mean square is about `size`. */
  tensor(name: string, type: TensorType, rows: number, columns: number, size = columns ** -0.5) {
    const length = rows * columns;
    if (!isFloatType(type)) return tensorOf(name, type, columns, this.#blocks(type, length, size));
    const floats = this.floats(length, -size * Math.sqrt(3), size * Math.sqrt(3));
    if (type === 'F32') return tensorOf(name, type, columns, floats);
    const halves =
      type === 'F16'
        ? Uint16Array.from(floats, (float) => this.half(Math.abs(float)))
        : Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
    return tensorOf(name, type, columns, halves);
  }

  vector(name: string, length: number, low: number, high: number) {
    return tensorOf(name, 'F32', length, this.floats(length, low, high));
  }

  /** Every bit is random, apart from the exponents of the scales. */
  #blocks(typeName: BlockTypeName, length: number, size: number) {
    const type = BLOCK_TYPES[typeName];
    const bytes = Uint8Array.from({ length: rowBytes(typeName, length) }, () => this.below(256));
    const view = new DataView(bytes.buffer);
    const setScales = (half: () => number) => {
      for (let block = 0; block < bytes.length; block += type.bytes) {
        view.setUint16(block + type.scaleByte, half(), true);
        if (type.minimum) view.setUint16(block + type.minimum.byte, half(), true);
      }
    };
    setScales(() => HALF_ONE);
    const unscaled = rootMeanSquare(dequantise(bytes.subarray(0, 8 * type.bytes), typeName));
    setScales(() => this.half((size / unscaled) * this.between(0.5, 1.5)));
    return bytes;
  }
}

export function tensorOf(name: string, type: TensorType, columns: number, data: ArrayBufferView): Tensor {
  const bytes = new Uint8Array(data.buffer);
  const stride = rowBytes(type, columns);
  const readRows = async (firstRow: number, endRow: number) =>
    bytes.slice(firstRow * stride, endRow * stride);
  return { name, type, rows: bytes.length / stride, columns, readRows };
}

export function rootMeanSquare(floats: Float32Array) {
  return Math.sqrt(floats.reduce((sum, value) => sum + value * value, 0) / floats.length);
}
