/** WebAssembly text in its folded form, as the tree that watr assembles: `['i32.add', left, right]`. */
export type Code = readonly (string | number | Code)[];

/** A number stands for a 32-bit integer. */
export type Operand = Code | number;

export const codeOf = (operand: Operand): Code =>
  typeof operand === 'number' ? ['i32.const', operand | 0] : operand;

type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
type Instructions<Names extends string> = Record<Words<Names>, (...operands: Operand[]) => Code>;

/** `i32.add(a, b)` writes the instruction of that name. */
function instructions<Names extends string>(shape: string, names: Names): Instructions<Names> {
  const writers = names
    .split(' ')
    .map((name) => [name, (...operands: Operand[]) => [`${shape}.${name}`, ...operands.map(codeOf)]]);
  return Object.fromEntries(writers);
}

export const i32 = instructions('i32', 'add sub mul div_u rem_u and or eq ne lt_u gt_u');
export const v128 = instructions('v128', 'and or xor bitselect any_true');
export const i8x16 = instructions('i8x16', 'narrow_i16x8_s swizzle');
export const i16x8 = instructions('i16x8', 'add eq shl shr_s shr_u narrow_i32x4_s relaxed_dot_i8x16_i7x16_s');
export const i32x4 = instructions(
  'i32x4',
  'splat add sub shl shr_s shr_u max_s lt_u dot_i16x8_s extadd_pairwise_i16x8_s',
);
export const f32x4 = instructions(
  'f32x4',
  'splat add sub mul div sqrt neg abs ne pmin pmax convert_i32x4_s relaxed_madd',
);

export const floats = (value: number): Code => f32x4.splat(['f32.const', value]);
export const words = (...lanes: number[]): Code => [
  'v128.const',
  'i32x4',
  ...[0, 1, 2, 3].map((lane) => String(lanes[lane % lanes.length] | 0)),
];
export const bytes = (lanes: readonly number[]): Code => ['v128.const', 'i8x16', ...lanes.map(String)];

/** Picks lanes of `laneBytes` each from the two vectors, laid end to end. */
export function shuffle(laneBytes: number, lanes: number[], first: Code, second: Code): Code {
  const picks = lanes.flatMap((lane) => Array.from({ length: laneBytes }, (_, at) => lane * laneBytes + at));
  return ['i8x16.shuffle', ...picks.map(String), first, second];
}

export const select = (condition: Code, then: Operand, otherwise: Operand): Code => [
  'select',
  codeOf(then),
  codeOf(otherwise),
  condition,
];

/** `base + index × stride`. */
export const at = (base: Operand, index: Operand, stride: Operand): Code =>
  i32.add(base, i32.mul(index, stride));

export const lesser = (a: Operand, b: Operand): Code => select(i32.lt_u(a, b), a, b);

/** Any instruction that takes an address. */
export function access(name: string, address: Operand, offset: number, ...operands: Operand[]): Code {
  return [name, `offset=${offset}`, codeOf(address), ...operands.map(codeOf)];
}

export const load = (address: Operand, offset = 0): Code => access('v128.load', address, offset);
/** Four bytes, in every lane. */
export const loadSplat = (address: Operand, offset = 0): Code => access('v128.load32_splat', address, offset);
export const loadInteger = (address: Operand, offset = 0): Code => access('i32.load', address, offset);

export function storeLane(bits: 16 | 32, address: Operand, offset: number, lane: number, vector: Code): Code {
  return [`v128.store${bits}_lane`, `offset=${offset}`, lane, codeOf(address), vector];
}

/** All ones in each lane whose number, counted from `first`, is below `end`. */
export const lanesBelow = (first: Operand, end: Operand): Code =>
  i32x4.lt_u(i32x4.add(i32x4.splat(first), words(0, 1, 2, 3)), i32x4.splat(end));

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Each lane's bits, `distance` higher, which may be negative. */
export function shifted(lanes: Code, distance: number): Code {
  if (distance === 0) return lanes;
  return distance > 0 ? i32x4.shl(lanes, distance) : i32x4.shr_u(lanes, -distance);
}
