import fc from 'fast-check';

const place = fc.noBias(fc.nat());

/** What editors, pastes and cut-off files bring into any text. */
const STRAYS = [...'\0\t\n\r "\\\u00a0\u2028\ufeff\ud800é😀', '\r\n'];

/** Up to three edits. Each cuts a little, and inserts one of `pieces` or a copy of another part. */
export function mutatedTexts(texts: fc.Arbitrary<string>, pieces: string[]): fc.Arbitrary<string> {
  const piece = fc.constantFrom(...pieces);
  const edit = fc.record({
    at: place,
    cut: fc.constantFrom(0, 0, 0, 0, 1, 1, 1, 2, 5, 20, Infinity),
    insert: fc.oneof(piece, piece, fc.constantFrom(...STRAYS), fc.constant(''), place),
  });
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) =>
    edits.reduce((text, { at, cut, insert }) => {
      const [from, copyFrom] = [at % (text.length + 1), Number(insert) % text.length];
      const added = typeof insert === 'string' ? insert : text.slice(copyFrom, copyFrom + 1 + (insert % 23));
      return text.slice(0, from) + added + text.slice(from + cut);
    }, original),
  );
}

/** Text made of nothing but `pieces`. */
export function soups(pieces: string[], maxLength = 10): fc.Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength });
}

const ODD_KEYS = ['', '0', '__proto__', 'constructor', 'toString', 'length', 'a/b~'];

export const ODD_VALUES: unknown[] = [
  ...[null, true, false, 0, 1, -1, 2, 0.5, 1e-320, 2 ** 31, 2 ** 32, 2 ** 53, 1e308, -1e308],
  ...['', ' ', 'a', '1', '__proto__', 'constructor', '\ud800', '😀\n"\\'],
  ...[[], [[]], [null], [0], [''], ['a', 'a'], {}, [{}], { a: null }, { toString: 1 }, { length: 2 }],
];

type Slot = [parent: object, key: string];

function slotsOf(value: unknown): Slot[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [[value, key] as Slot, ...slotsOf(member)]);
}

/** Up to three edits. Each replaces, removes or adds a member, whose value is odd, one of `values`, or a copy. */
export function mutatedValues(
  originals: fc.Arbitrary<unknown>,
  keys: string[] = [],
  values: unknown[] = [],
): fc.Arbitrary<unknown> {
  const edit = fc.record({
    at: place,
    action: fc.constantFrom('replace', 'replace', 'remove', 'add', 'add'),
    key: fc.constantFrom(...keys, ...ODD_KEYS),
    value: fc.constantFrom(...values, ...ODD_VALUES),
    copyOf: fc.option(place, { freq: 2, nil: undefined }),
  });
  const copy = (value: unknown) => JSON.parse(JSON.stringify(value ?? null));
  return fc.tuple(originals, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) => {
    const holder = { root: copy(original) };
    for (const { at, action, key, value, copyOf } of edits) {
      const slots = slotsOf(holder);
      const [parent, name] = slots[at % slots.length];
      const source = copyOf !== undefined && copyOf % 2 === 0 && slots[(copyOf >> 1) % slots.length];
      const member = copy(source ? source[0][source[1]] : value);
      // Assigning to `__proto__` would not make a key of it.
      const set = (wanted: string) =>
        Object.defineProperty(parent, wanted, {
          value: member,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      if (action === 'replace' || parent === holder) set(name);
      else if (Array.isArray(parent))
        parent.splice(Number(name), Number(action === 'remove'), ...(action === 'add' ? [member] : []));
      else if (action === 'add') set(key);
      else Reflect.deleteProperty(parent, name);
    }
    return holder.root;
  });
}

/** Up to three edits. Each overwrites, inserts or cuts bytes, with the values that lengths and counts break on. */
export function mutatedBytes(originals: fc.Arbitrary<Buffer>): fc.Arbitrary<Buffer<ArrayBuffer>> {
  const byte = fc.oneof(fc.constantFrom(0, 1, 8, 9, 0x7f, 0x80, 0xff), fc.nat(0xff));
  const edit = fc.record({
    at: place,
    bytes: fc.array(byte, { maxLength: 4 }),
    cut: fc.constantFrom(undefined, undefined, undefined, undefined, undefined, 0, 1, Infinity),
  });
  return fc.tuple(originals, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) =>
    edits.reduce((file, { at, bytes, cut = bytes.length }) => {
      const from = at % (file.length + 1);
      return Buffer.concat([file.subarray(0, from), Buffer.from(bytes), file.subarray(from + cut)]);
    }, Buffer.from(original)),
  );
}
