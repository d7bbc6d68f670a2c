import compile from 'watr/compile';
import { Q8_0 } from '../blocks/small-blocks.ts';
import { FLOAT_BYTES, isFloatType, type FloatTypeName } from '../tensor-types.ts';
import type { Tensor } from '../tensor.ts';

/** Blocks go through the kernel in runs that stay in the processor's cache: floats first, then their blocks. */
const RUN_BLOCKS = 1024;
const OUTPUT_BYTE = RUN_BLOCKS * Q8_0.columns * FLOAT_BYTES.F32;
const VECTORS = [0, 1, 2, 3, 4, 5, 6, 7];

const integers = (value: number): string => `(i32x4.splat (i32.const ${value}))`;
const halves = (vector: number): string => `(v128.load16x4_s offset=${8 * vector} (local.get $from))`;

/** Four weights as float32. A float16 keeps its sign, and its exponent's bias goes from 15 to 127. */
const LOADS: Record<FloatTypeName, (vector: number) => string> = {
  F32: (vector) => `(v128.load offset=${16 * vector} (local.get $from))`,
  BF16: (vector) => `(i32x4.shl ${halves(vector)} (i32.const 16))`,
  F16: (vector) => `(f32x4.mul
    (v128.and (i32x4.shl ${halves(vector)} (i32.const 13)) ${integers(0x8fffe000 | 0)})
    (f32x4.splat (f32.const 0x1p112)))`,
};

const level = (vector: number): string =>
  // Adding 1.5 × 2²³ leaves the nearest whole number in a float's low bits.
  `(i32x4.sub
    (f32x4.add (f32x4.mul (local.get $w${vector}) (local.get $inverse)) (f32x4.splat (f32.const 0x1.8p23)))
    ${integers(0x4b400000)})`;
const eightLevels = (first: number): string => `(i16x8.narrow_i32x4_s ${level(first)} ${level(first + 1)})`;
const storeLevels = (first: number): string => `(v128.store offset=${2 + 4 * first} (local.get $to)
  (i8x16.narrow_i16x8_s ${eightLevels(first)} ${eightLevels(first + 2)}))`;
const takePeak = (other: string): string => `(local.set $peak (i32x4.max_s (local.get $peak) ${other}))`;
const turned = (bytes: number): string =>
  `(i8x16.shuffle ${Array.from({ length: 16 }, (_, lane) => (lane + bytes) % 16).join(' ')}
    (local.get $peak) (local.get $peak))`;

/**
 * The scale is the largest size over 127, rounded up to a float16 so that no level overflows. Levels are
 * taken against that rounded scale. A scale that no float16 holds becomes NaN, and so do the logits.
 */
const kernel = (type: FloatTypeName): string => `
  (func (export "${type}") (param $blocks i32)
    (local $from i32) (local $to i32) (local $half i32) (local $scale f32) (local $peak v128) (local $inverse v128)
    ${VECTORS.map((vector) => `(local $w${vector} v128)`).join(' ')}
    (local.set $to (i32.const ${OUTPUT_BYTE}))
    (loop $block
      (local.set $peak ${integers(0)})
      ${VECTORS.map((vector) => takePeak(`(f32x4.abs (local.tee $w${vector} ${LOADS[type](vector)}))`)).join('\n')}
      ${takePeak(turned(8))} ${takePeak(turned(4))}
      (local.set $scale (f32.div (f32x4.extract_lane 0 (local.get $peak)) (f32.const 127)))
      (if (f32.lt (local.get $scale) (f32.const 0x1p-14))
        (then
          (local.set $half (i32.trunc_sat_f32_u (f32.ceil (f32.mul (local.get $scale) (f32.const 0x1p24)))))
          (local.set $scale (f32.mul (f32.convert_i32_u (local.get $half)) (f32.const 0x1p-24))))
        (else
          (local.set $half (i32.shr_u (i32.add (i32.reinterpret_f32 (local.get $scale)) (i32.const 0x1fff)) (i32.const 13)))
          (local.set $scale (f32.reinterpret_i32 (i32.shl (local.get $half) (i32.const 13))))
          (local.set $half (i32.sub (local.get $half) (i32.const ${(127 - 15) << 10})))))
      (i32.store16 (local.get $to)
        (select (local.get $half) (i32.const 0x7e00) (i32.lt_u (local.get $half) (i32.const 0x7c00))))
      (local.set $inverse (f32x4.splat (f32.div (f32.const 1) (f32.max (local.get $scale) (f32.const 0x1p-24)))))
      ${storeLevels(0)} ${storeLevels(4)}
      (local.set $from (i32.add (local.get $from) (i32.const ${Q8_0.columns * FLOAT_BYTES[type]})))
      (local.set $to (i32.add (local.get $to) (i32.const ${Q8_0.bytes})))
      (br_if $block (local.tee $blocks (i32.sub (local.get $blocks) (i32.const 1))))))`;

type Kernels = Record<FloatTypeName, (blocks: number) => void> & { memory: WebAssembly.Memory };
let kernels: Promise<Kernels> | undefined;

async function openKernels(): Promise<Kernels> {
  const functions = (Object.keys(LOADS) as FloatTypeName[]).map(kernel).join('');
  const { instance } = await WebAssembly.instantiate(
    compile(`(module (memory (export "memory") 3) ${functions})`),
  );
  return instance.exports as Kernels;
}

async function roundBlocks(floats: Uint8Array, type: FloatTypeName): Promise<Uint8Array<ArrayBuffer>> {
  const { [type]: round, memory } = await (kernels ??= openKernels());
  const workspace = new Uint8Array(memory.buffer);
  const floatBytes = Q8_0.columns * FLOAT_BYTES[type];
  const blockCount = floats.length / floatBytes;
  const blocks = new Uint8Array(blockCount * Q8_0.bytes);
  for (let first = 0; first < blockCount; first += RUN_BLOCKS) {
    const count = Math.min(RUN_BLOCKS, blockCount - first);
    workspace.set(floats.subarray(first * floatBytes, (first + count) * floatBytes));
    round(count);
    blocks.set(workspace.subarray(OUTPUT_BYTE, OUTPUT_BYTE + count * Q8_0.bytes), first * Q8_0.bytes);
  }
  return blocks;
}

/** Rounds rows as they are read. A matrix whose rows are not whole blocks stays as it is. */
export function roundedToQ8(matrix: Tensor): Tensor {
  const { type, columns } = matrix;
  if (!isFloatType(type) || columns % Q8_0.columns !== 0) return matrix;
  return {
    ...matrix,
    type: 'Q8_0',
    readRows: async (first, end) => roundBlocks(await matrix.readRows(first, end), type),
  };
}
