import type { BitField, BlockType, PackedNumber } from '../weights/blocks/block-type.ts';

export const bitsOf = (packed: PackedNumber): number =>
  packed.fields(0).reduce((sum, { bits }) => sum + bits, 0);

/**
 * The same numbers, packed for the kernels: the levels, the groups' numbers, and then the float16s. Each four
 * numbers in a row take the same bits of a word's four bytes, so they are unpacked together.
 */
export function repacked(type: BlockType): BlockType {
  const { columns, groupSize, level, groupScale, groupMinimum, minimum } = type;
  const groups = columns / groupSize;
  const levels = packQuads(0, columns, bitsOf(level));
  const numbers = groupScale
    ? packQuads(levels.endByte, groupMinimum ? 2 * groups : groups, bitsOf(groupScale))
    : levels;
  return {
    columns,
    groupSize,
    bytes: numbers.endByte + (minimum ? 4 : 2),
    level: { ...level, fields: levels.fields },
    groupScale: groupScale && { ...groupScale, fields: numbers.fields },
    groupMinimum: groupMinimum && { ...groupMinimum, fields: (group) => numbers.fields(groups + group) },
    scaleByte: numbers.endByte,
    minimum: minimum && { ...minimum, byte: numbers.endByte + 2 },
  };
}

/**
 * As many quads as can lie whole do so, for one mask unpacks them. The rest share the bits left over. Of 6 bits,
 * three quads lie in three words, and the fourth in their top bits.
 */
function packQuads(
  firstByte: number,
  count: number,
  bits: number,
): { fields: PackedNumber['fields']; endByte: number } {
  const quads: BitField[][] = [];
  let spare: BitField[] = [];
  let endByte = firstByte;
  const take = (room: BitField, wanted: number): BitField => {
    const taken = { ...room, bits: Math.min(wanted, room.bits) };
    const rest = { ...room, shift: room.shift + taken.bits, bits: room.bits - taken.bits };
    spare = spare.flatMap((other) => (other !== room ? [other] : rest.bits > 0 ? [rest] : []));
    return taken;
  };
  while (4 * quads.length < count) {
    if (spare.reduce((sum, room) => sum + room.bits, 0) < bits) {
      spare.push({ byte: endByte, shift: 0, bits: 8 });
      endByte += 4;
    }
    const whole = spare.find((room) => room.bits >= bits);
    const fields = whole ? [take(whole, bits)] : [];
    for (let missing = whole ? 0 : bits; missing > 0; missing -= fields[fields.length - 1].bits) {
      fields.push(take(spare[0], missing));
    }
    quads.push(fields);
  }
  const fields = (index: number): BitField[] =>
    quads[Math.floor(index / 4)].map((field) => ({ ...field, byte: field.byte + (index % 4) }));
  return { fields, endByte };
}

/** Where each bit of a block's numbers lies, counted from the block's start, in an order that repacking keeps. */
export function bitPlacesOf(type: BlockType): number[] {
  const run = (first: number, length: number): number[] => Array.from({ length }, (_, bit) => first + bit);
  const placesOf = (packed: PackedNumber | undefined, count: number): number[] =>
    run(0, count)
      .flatMap((index) => packed?.fields(index) ?? [])
      .flatMap(({ byte, shift, bits }) => run(8 * byte + shift, bits));
  const groups = type.columns / type.groupSize;
  return [
    ...placesOf(type.level, type.columns),
    ...placesOf(type.groupScale, groups),
    ...placesOf(type.groupMinimum, groups),
    ...run(8 * type.scaleByte, 16),
    ...(type.minimum ? run(8 * type.minimum.byte, 16) : []),
  ];
}
