import type { BlockType, PackedNumber } from '../../weights/blocks/block-type.ts';
import { BLOCK_TYPES, isFloatType, type FloatTypeName } from '../../weights/tensor-types.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import {
  BAND_TILES,
  CHUNK_COLUMNS,
  groupNumbers,
  type Plane,
  type RowLayout,
} from '../weights/row-layout.ts';
import { times, type ShaderWriter } from './kernel.ts';

/** WGSL for a tile's weights. Each vector holds one number of each of its four rows. */
export interface MatrixReader {
  /** What `quad` needs for either half of a chunk. */
  scales(tile: string, chunk: string, half: string): string;
  /** A mat4x4f of four columns. */
  quad(tile: string, chunk: string, quad: string, scales: string): string;
}

/** `unpack2x16float` may take a subnormal for zero, and the scales of K-quants are often subnormal. */
const FROM_FLOAT16 = `
  fn fromFloat16(bits: vec4u) -> vec4f {
    let size = (bits & vec4u(0x7fff)) << vec4u(13);
    let normal = bitcast<vec4f>(size + 0x38000000);
    let subnormal = bitcast<vec4f>(size + 0x38800000) - 0x1p-14f;
    let value = select(normal, subnormal, size < vec4u(0x800000));
    return bitcast<vec4f>(bitcast<vec4u>(value) | ((bits & vec4u(0x8000)) << vec4u(16)));
  }`;

/** A byte at the top of the fraction of 256 makes 256 plus that byte, with no conversion. */
const BYTE_BIAS = 256;
const WEIGH_BYTES = `
  fn weighByte(bits: vec4u, scales: mat2x4f) -> vec4f {
    return fma(bitcast<vec4f>((bits & vec4u(0x7f8000)) | vec4u(0x43800000)), scales[0], scales[1]);
  }
  fn weighBytes(bytes: vec4u, scales: mat2x4f) -> mat4x4f {
    return mat4x4f(weighByte(bytes << vec4u(15), scales), weighByte(bytes << vec4u(7), scales),
                   weighByte(bytes >> vec4u(1), scales), weighByte(bytes >> vec4u(9), scales));
  }`;

export function matrixReader(kernel: ShaderWriter, part: MatrixPart): MatrixReader {
  const { layout } = part;
  const { type } = layout;
  const name = kernel.bind(part, 'vec4u');
  const word = (index: string): string =>
    `${name}[(tile / ${BAND_TILES} * ${layout.words} + ${index}) * ${BAND_TILES} + tile % ${BAND_TILES}]`;
  kernel.declare(FROM_FLOAT16);
  kernel.declare(WEIGH_BYTES);
  kernel.declare(`
    fn ${name}Scales(tile: u32, chunk: u32, half: u32) -> mat2x4f {
      ${isFloatType(type) ? 'return mat2x4f();' : blockScales(BLOCK_TYPES[type], layout, word)}
    }
    fn ${name}Quad(tile: u32, chunk: u32, quad: u32, scales: mat2x4f) -> mat4x4f {
      ${isFloatType(type) ? floatQuad(type, layout, word) : blockQuad(BLOCK_TYPES[type], layout, word)}
    }`);
  return {
    scales: (...given) => `${name}Scales(${given.join(', ')})`,
    quad: (...given) => `${name}Quad(${given.join(', ')})`,
  };
}

type Word = (index: string) => string;

function floatQuad(type: FloatTypeName, { chunks }: RowLayout, word: Word): string {
  if (type === 'F32') {
    return `return mat4x4f(${times(4, (at) => `bitcast<vec4f>(${word(`(4 * quad + ${at}) * ${chunks} + chunk`)})`, ', ')});`;
  }
  const widened = (bits: string): string =>
    type === 'F16' ? `fromFloat16(${bits})` : `bitcast<vec4f>((${bits}) << vec4u(16))`;
  return `${times(2, (at) => `let pair${at} = ${word(`(2 * quad + ${at}) * ${chunks} + chunk`)};`)}
    return mat4x4f(${times(2, (at) => `${widened(`pair${at}`)}, ${widened(`pair${at} >> vec4u(16)`)}`, ', ')});`;
}

/** The factor and the addend that turn a biased byte into its weight. */
function blockScales(block: BlockType, layout: RowLayout, word: Word): string {
  const item = ({ start, bits }: Plane, index: string): string =>
    `${word(`${start} + ${index} / ${32 / bits}`)} >> vec4u(${index} % ${32 / bits} * ${bits})`;
  const { numbers, count, bits } = groupNumbers(block);
  function groupFactor(number: PackedNumber | undefined): string {
    if (!number) return '';
    const shift = `(${numbers.indexOf(number) * count} + half % ${count}) * ${bits}`;
    const unsigned = `((numbers >> vec4u(${shift})) & vec4u(${2 ** bits - 1})) ^ vec4u(${number.signed ? 128 : 0})`;
    return `* (vec4f(${unsigned}) - ${offsetOf(number)})`;
  }
  const { minimum } = block;
  return `
    let halves = ${item(layout.blocks, `(chunk / ${block.columns / CHUNK_COLUMNS})`)};
    ${numbers.length > 0 ? `let numbers = ${item(layout.groups, 'chunk')};` : ''}
    let scale = fromFloat16(halves) ${groupFactor(block.groupScale)};
    let base = ${minimum ? `${minimum.sign} * fromFloat16(halves >> vec4u(16)) ${groupFactor(block.groupMinimum)}` : 'vec4f()'};
    return mat2x4f(scale, base - ${BYTE_BIAS + offsetOf(block.level)} * scale);`;
}

/** Signed bytes are read with 128 added. */
const offsetOf = ({ signed, table, offset = 0 }: PackedNumber): number => (signed || table ? 128 : offset);

function blockQuad({ level }: BlockType, { levels, chunks }: RowLayout, word: Word): string {
  let shift = 0;
  const fields = levels.map(({ start, bits }) => {
    const layers = `${word(`${start} + quad * ${bits} / 8 * ${chunks} + chunk`)} >> vec4u(quad * ${bits} % 8)`;
    const field = `(((${layers}) & vec4u(${(2 ** bits - 1) * 0x01010101})) << vec4u(${shift}))`;
    shift += bits;
    return field;
  });
  const bytes = `let bytes = ${fields.join(' | ')};`;
  if (!level.table) {
    return `${bytes} return weighBytes(bytes ${level.signed ? '^ vec4u(0x80808080)' : ''}, scales);`;
  }
  // An array that is indexed by a variable may be put in slow memory, so the table is four words.
  const words = new Uint32Array(Uint8Array.from(level.table, (entry) => entry + 128).buffer);
  const isSet = (bit: number): string => `(bytes & vec4u(${2 ** bit})) != vec4u()`;
  const either = (first: number, at: number): string =>
    `select(vec4u(${words[first]}), vec4u(${words[first + 1]}), ${isSet(8 * at + 2)})`;
  const entry = (at: number): string =>
    `(select(${either(0, at)}, ${either(2, at)}, ${isSet(8 * at + 3)}) >> (8 * ((bytes >> vec4u(${8 * at})) & vec4u(3))))`;
  return `${bytes} return mat4x4f(${times(4, (at) => `weighByte(${entry(at)} << vec4u(15), scales)`, ', ')});`;
}
