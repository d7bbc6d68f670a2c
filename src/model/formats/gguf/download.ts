import { downloadFiles, type ModelFiles } from '../../../hub/download/download-files.ts';
import type { StoredFile } from '../../../hub/store/file-store.ts';
import { baseName, isGgufName, namesOfParts } from '../../../hub/gguf/gguf-names.ts';
import type { GgufFolder } from '../../../hub/gguf/locate-gguf.ts';
import { missingFile } from '../../../hub/model-folder.ts';
import { openGguf } from '../../weights/gguf/open-gguf.ts';
import { checkGgufTokenizer, ggufTokenizer } from '../../weights/tokenizer/gguf-tokenizer.ts';
import type { Weights } from '../../weights/weights.ts';
import { withCheck } from '../download-check.ts';
import type { DownloadOptions, OpenedFiles, OpenOptions } from '../model-format.ts';

export async function openGgufModel(folder: GgufFolder, options: OpenOptions): Promise<OpenedFiles> {
  const { weights } = await fetchGguf(folder, options);
  return { weights, tokenizer: ggufTokenizer(weights, folder.ollama) };
}

export async function downloadGguf(
  folder: GgufFolder,
  id: string,
  options: DownloadOptions,
): Promise<ModelFiles> {
  const { files } = await fetchGguf(folder, withCheck(options));
  // Ollama names a file by its hash alone, and a URL is known for a GGUF's by its extension.
  const ownNames = namesOfParts(baseName(id).replace(/[^\w.-]/g, '-'), files.size);
  return new Map(
    [...files].map(([name, file], index) => [isGgufName(name) ? baseName(name) : ownNames[index], file]),
  );
}

/** All that can refuse a GGUF comes from its headers, before its weights are fetched. */
async function fetchGguf(
  folder: GgufFolder,
  { check, onProgress }: OpenOptions,
): Promise<{ files: ModelFiles; weights: Weights }> {
  const headers = new Map<string, StoredFile>();
  let isAtHand = true;
  for (const name of await folder.findParts()) {
    const isStored = Boolean(await folder.stored(name).catch(() => undefined));
    const file = await (isStored ? folder.open(name) : folder.peek(name));
    if (!file) throw missingFile(folder, name);
    headers.set(name, file);
    isAtHand &&= isStored;
  }
  const outline = await openGguf([...headers.values()]);
  check(outline);
  checkGgufTokenizer(outline);
  if (isAtHand) return { files: headers, weights: outline };

  const sizes = new Map([...headers].map(([name, { size }]) => [name, Number.isFinite(size) ? size : 0]));
  const files = await downloadFiles(folder, sizes, onProgress);
  return { files, weights: await openGguf([...files.values()]) };
}
