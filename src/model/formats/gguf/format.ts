import type { StoredFile } from '../../../hub/store/file-store.ts';
import { isSafeName } from '../../../hub/gguf/gguf-listing.ts';
import { inRepository, locateNamedGguf, type GgufFolder } from '../../../hub/gguf/locate-gguf.ts';
import { plainAddress } from '../../../hub/model-address.ts';
import { GgufError } from '../../../grammar/vocabulary/gguf/cursor.ts';
import { readGgufHeader } from '../../weights/gguf/header.ts';
import { lookUpFiles, type ModelFormat } from '../model-format.ts';

/** One GGUF file, or the parts of a split one. */
export const ggufFormat: ModelFormat<GgufFolder> = {
  usualId: /[-._]gguf\b/i,

  reads: isSafeName,

  async locate(id, _device, given) {
    const options = { ...given, findDamage: findGgufDamage };
    return (await locateNamedGguf(id, options)) ?? inRepository(plainAddress(id), undefined, options);
  },

  async survey(folder) {
    const parts = await folder.knownParts();
    return parts ? lookUpFiles(folder, parts) : new Map([['its GGUF file', undefined]]);
  },

  download: async (...args) => (await import('./download.ts')).downloadGguf(...args),
};

/** Worded to follow the file's name. */
export async function findGgufDamage(file: StoredFile): Promise<string | undefined> {
  try {
    await readGgufHeader(file);
    return undefined;
  } catch (error) {
    if (!(error instanceof GgufError)) throw error;
    return error.message.replace(/^This (GGUF file )?|\.$/g, '');
  }
}
