import envPaths from 'env-paths';
import { diskStore } from './disk-store.node.ts';
import { localFolder, localGguf } from '../local-files.node.ts';
import { HUGGING_FACE, type Platform } from '../model-folder.ts';
import { ollamaGguf, ollamaNames } from '../gguf/ollama-store.node.ts';

const defaultHub = (): string => process.env.HF_ENDPOINT || HUGGING_FACE;

export const platform: Platform = {
  store: () => diskStore(process.env.BRIDLE_CACHE || envPaths('bridle', { suffix: '' }).cache),
  defaultHub,
  tokenFor: (url) => (url.origin === new URL(defaultHub()).origin ? process.env.HF_TOKEN : undefined),
  localFolder,
  localGguf,
  ollamaGguf,
  ollamaNames,
};
