import { createHash } from 'node:crypto';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { diskStore } from './disk-store.node.ts';
import { STORE_FORMAT } from './file-store.ts';
import { localFolder, localGguf } from '../local-files.node.ts';
import { HUGGING_FACE, type Platform } from '../model-folder.ts';
import { ollamaGguf, ollamaNames } from '../gguf/ollama-store.node.ts';

const cacheFolder = (): string => process.env.BRIDLE_CACHE || envPaths('bridle', { suffix: '' }).cache;
const defaultHub = (): string => process.env.HF_ENDPOINT || HUGGING_FACE;

export const platform: Platform = {
  store: () => diskStore(cacheFolder()),
  placeOf: (folder) => `from ${join(cacheFolder(), STORE_FORMAT, ...folder)}`,
  defaultHub,
  redirects: 'manual',
  sha256: async () => createHash('sha256'),
  tokenFor: (url) => (url.origin === new URL(defaultHub()).origin ? process.env.HF_TOKEN : undefined),
  localFolder,
  localGguf,
  ollamaGguf,
  ollamaNames,
};
