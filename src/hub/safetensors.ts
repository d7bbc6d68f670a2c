import type { StoredFile } from './store/file-store.ts';

export interface TensorEntry {
  dtype: string;
  shape: number[];
  /** Offsets in the file. */
  startByte: number;
  endByte: number;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100e6;

/** The layout is a 64-bit length, a JSON header of that length, then the tensors. Throws on any other. */
export async function readTensorEntries(file: StoredFile): Promise<Map<string, TensorEntry>> {
  const prefix = await file.read(0, LENGTH_BYTES);
  const dataStart = LENGTH_BYTES + Number(new DataView(prefix.buffer).getBigUint64(0, true));
  if (dataStart > Math.min(file.size, MAX_HEADER_BYTES)) throw new RangeError('No safetensors header');

  const json = new TextDecoder().decode(await file.read(LENGTH_BYTES, dataStart));
  const header: Record<string, HeaderEntry> = JSON.parse(json);
  delete header.__metadata__;
  if (!Object.values(header).every(isEntry)) throw new TypeError('A tensor is not described in full');
  if (overlap(Object.values(header))) throw new RangeError('Tensors overlap');
  return new Map(
    Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => [
      name,
      { dtype, shape, startByte: dataStart + offsets[0], endByte: dataStart + offsets[1] },
    ]),
  );
}

function areCounts(values: unknown): boolean {
  return Array.isArray(values) && values.every((value) => Number.isSafeInteger(value) && value >= 0);
}

function isEntry({ dtype, shape, data_offsets: offsets }: HeaderEntry): boolean {
  return typeof dtype === 'string' && areCounts(shape) && areCounts(offsets) && offsets[0] <= offsets[1];
}

/** A tensor that is read from another's bytes would give wrong weights, and no error. */
function overlap(entries: HeaderEntry[]): boolean {
  const spans = entries.map((entry) => entry.data_offsets).filter(([start, end]) => start < end);
  return spans.sort((a, b) => a[0] - b[0]).some(([start], index) => index > 0 && start < spans[index - 1][1]);
}
