import { messageOf } from '../../request/engine-error.ts';
import { readText, type StoredFile } from '../store/file-store.ts';
import { readTensorEntries } from '../safetensors.ts';

const SNIFFED_BYTES = 256;

/** What is wrong with a model file, worded to follow its name; undefined when nothing is. */
export async function findDamage(name: string, file: StoredFile): Promise<string | undefined> {
  if (file.size === 0) return 'is empty';
  const opening = new TextDecoder().decode(await file.read(0, Math.min(file.size, SNIFFED_BYTES)));
  if (/^\s*<(!doctype html|html|head|body)\b/i.test(opening)) return 'is a web page, not a model file';
  if (opening.startsWith('version https://git-lfs')) return 'is a Git LFS pointer, not the file itself';
  if (name.endsWith('.wasm') && !opening.startsWith('\0asm')) return 'is not WebAssembly';
  if (name.endsWith('.json')) return findJsonDamage(await readText(file));
  if (name.endsWith('.safetensors')) return findSafetensorsDamage(file);
  return undefined;
}

function findJsonDamage(text: string): string | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === 'object' && !Array.isArray(value) ? undefined : 'is not a JSON object';
  } catch (error) {
    return `is cut short or is not JSON (${messageOf(error)})`;
  }
}

async function findSafetensorsDamage(file: StoredFile): Promise<string | undefined> {
  const entries = await readTensorEntries(file).catch(() => undefined);
  if (!entries) return 'is cut short or is not a safetensors file';
  const wholeSize = [...entries.values()].reduce((size, entry) => Math.max(size, entry.endByte), 0);
  if (file.size < wholeSize) return `is cut short: it has ${file.size} of ${wholeSize} bytes`;
  // As when line endings were converted: each added byte shifts every weight behind it.
  if (entries.size > 0 && file.size > wholeSize)
    return `has ${file.size} bytes, and its header says ${wholeSize}`;
  return undefined;
}
