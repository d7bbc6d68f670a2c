import { describe, expect, it } from 'vitest';
import { storedBytes, writeGguf, writeSplitGguf, type GgufTensor } from '../testing/write-gguf.ts';
import { openGguf } from './open-gguf.ts';

const counting = (length, from) => Uint8Array.from({ length }, (_, index) => from + index);
const SETTINGS = { 'general.architecture': 'llama', list: ['x', 'yz'], big: { uint64: 2 ** 40 } };
const TENSORS: GgufTensor[] = [
  { name: 'first', type: 'Q4_0', shape: [32, 3], bytes: counting(54, 1) },
  { name: 'other', type: 'F16', shape: [4, 2, 2], bytes: counting(32, 100) },
  { name: 'final', type: 'F32', shape: [8], bytes: counting(32, 200) },
];
const whole = () => writeGguf(SETTINGS, TENSORS);

const open = (...files) => openGguf(files.map(storedBytes));
const refusal = (code, words) => ({ code, message: expect.stringMatching(words) });

async function expectEveryTensor({ tensors }) {
  const read = [...tensors.values()].map(async ({ name, rows, readRows }) => [name, await readRows(0, rows)]);
  expect(await Promise.all(read)).toEqual(TENSORS.map(({ name, bytes }) => [name, bytes]));
}

/** Overwrites the 32 bits that lie `offset` bytes after a text. */
function patched(text, offset, value, file = whole()) {
  file.writeUInt32LE(value, file.indexOf(text) + text.length + offset);
  return file;
}

/** `bytes`, then zeros without end, in a file that claims `size`. */
function endless(bytes, size) {
  const file = {
    size,
    bytesRead: 0,
    async read(start, end) {
      file.bytesRead += end - start;
      const span = new Uint8Array(end - start);
      span.set(bytes.subarray(start, end));
      return span;
    },
  };
  return file;
}

describe('a whole file', () => {
  it.each([undefined, 8, 256])('gives its settings and rows, aligned to %s', async (alignment) => {
    const weights = await open(writeGguf({ ...SETTINGS, 'general.alignment': alignment }, TENSORS));
    expect(['list', 'big', 'absent'].map(weights.setting)).toEqual([['x', 'yz'], 2 ** 40, undefined]);
    expect(weights.tensors.get('other')).toMatchObject({ type: 'F16', rows: 4, columns: 4 });
    expect(await weights.tensors.get('first').readRows(1, 2)).toEqual(counting(18, 19));
    await expectEveryTensor(weights);
  });

  it('may be of version 2, or lack its last padding', async () => {
    await expectEveryTensor(await open(patched('GGUF', 0, 2)));
    const unpadded = writeGguf(SETTINGS, TENSORS.slice(0, 1)).subarray(0, -10);
    expect((await open(unpadded)).tensors.size).toBe(1);
  });

  it('may have a header that takes several reads', async () => {
    await expectEveryTensor(await open(writeGguf({ long: 'x'.repeat(5e6), ...SETTINGS }, TENSORS)));
  });

  it('is found damaged if it shrinks once it is open', async () => {
    let bytes = whole();
    const { tensors } = await openGguf([
      { size: bytes.length, read: (...span) => storedBytes(bytes).read(...span) },
    ]);
    bytes = bytes.subarray(0, -1);
    await expect(tensors.get('final').readRows(0, 1)).rejects.toMatchObject(
      refusal('model_damaged', 'within final'),
    );
  });
});

describe('a file whose size its host does not state', () => {
  const unsized = (bytes) => openGguf([{ ...storedBytes(bytes), size: Infinity }]);

  it('opens', async () => expectEveryTensor(await unsized(whole())));

  it('is refused if it ends within its header', async () => {
    await expect(unsized(whole().subarray(0, 60))).rejects.toMatchObject(
      refusal('model_damaged', 'cut short'),
    );
  });
});

describe('a damaged file', () => {
  it('is refused when cut at any byte', async () => {
    const file = whole();
    for (let length = 0; length < file.length; length++) {
      await expect(open(file.subarray(0, length))).rejects.toMatchObject(
        refusal('model_damaged', 'cut short'),
      );
    }
  });

  // After a tensor's name come its count of dimensions (4 bytes), those (8 each), its type (4) and its place (8).
  it.each([
    ['Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1\n')],
    ['a web page', Buffer.from('<!DOCTYPE html><title>Sign in</title>')],
    ['GGML format', Buffer.from('tjgg\x03\0\0\0')],
    ['little-endian', patched('GGUF', 0, 3 << 24)],
    ['value of type 77', patched('big', 0, 77)],
    [
      'key "list" twice',
      Buffer.from(writeGguf({ list: 1, lisp: 2 }).toString('latin1').replace('lisp', 'list'), 'latin1'),
    ],
    ['tensor first twice', writeGguf(SETTINGS, [TENSORS[0], TENSORS[0]])],
    ['5 dimensions', patched('final', 0, 5)],
    ['final has the type 70000', patched('final', 12, 70_000)],
    ['not whole Q4_0 blocks', patched('first', 4, 31)],
    ['final is not aligned', patched('final', 16, 100)],
    ['other overlaps first', patched('first', 12, 4)],
    ['power of two', writeGguf({ 'general.alignment': 24 }, TENSORS)],
    ['its header says', Buffer.concat([whole(), Buffer.alloc(1)])],
  ])('is explained: %s', async (words, file) => {
    await expect(open(file)).rejects.toMatchObject(refusal('model_damaged', words));
  });

  it.each([
    ['tensors', 'GGUF', 4],
    ['keys', 'GGUF', 12],
    ["a key's bytes", 'GGUF', 20],
    ["a list's items", 'list', 8],
    ["a text's bytes", 'general.architecture', 4],
  ])('is refused after one read when it announces too many %s', async (_, text, offset) => {
    for (const [size, upperHalf] of [
      [5e9, 0],
      [5e9, 4],
      [Infinity, 0],
      [Infinity, 4],
    ]) {
      const file = endless(patched(text, offset + upperHalf, 2 ** 31), size);
      await expect(openGguf([file])).rejects.toMatchObject({ code: 'model_damaged' });
      expect(file.bytesRead).toBeLessThanOrEqual(2 ** 21);
    }
  });
});

describe('a sound file that cannot be run', () => {
  it.each([
    ['other is of type IQ2_XS.*Q4_K_M', patched('other', 28, 17)],
    ['other is of type 200', patched('other', 28, 200)],
    ['mmproj', writeGguf({ 'general.architecture': 'clip' }, TENSORS)],
    ['importance matrix', writeGguf({ 'general.type': 'imatrix' }, TENSORS)],
    ['LoRA adapter', writeGguf({ ...SETTINGS, 'general.type': 'adapter' }, TENSORS)],
  ])('is explained: %s', async (words, file) => {
    await expect(open(file)).rejects.toMatchObject(refusal('model_unsupported', words));
  });
});

describe('a split model', () => {
  const [one, two, three] = writeSplitGguf(SETTINGS, TENSORS, 3);

  it('reads each tensor from its own part', async () => {
    const weights = await open(one, two, three);
    expect(weights.setting('general.architecture')).toBe('llama');
    await expectEveryTensor(weights);
  });

  it('may have a part with no tensors, or have been merged again', async () => {
    await expectEveryTensor(await open(...writeSplitGguf(SETTINGS, TENSORS, 4)));
    await expectEveryTensor(await open(writeGguf({ ...SETTINGS, 'split.count': { uint16: 0 } }, TENSORS)));
  });

  it.each([
    ['part 2 of 3 of a model', [two]],
    ['file 1 of 2 is part 1 of 3', [one, two]],
    ['file 2 of 3 is part 3 of 3', [one, three, two]],
    ['Part 2 of 3: .* cut short', [one, two.subarray(0, -1), three]],
    ['two of them hold first', writeSplitGguf(SETTINGS, [TENSORS[0], TENSORS[0]], 2)],
    ['hold 2 tensors, not 3', [one, two, writeSplitGguf(SETTINGS, TENSORS.slice(0, 2), 3)[2]]],
  ])('is refused: %s', async (words, parts) => {
    await expect(open(...parts)).rejects.toMatchObject(refusal('model_damaged', words));
  });
});
