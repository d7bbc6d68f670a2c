import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { EngineError } from '../errors/engine-error.ts';
import { diskStore, openDiskFile } from './disk-store.node.ts';
import { findDamage } from './file-damage.ts';
import { HUGGING_FACE, type ModelFolder, type Platform } from './model-folder.ts';

const defaultHub = (): string => process.env.HF_ENDPOINT || HUGGING_FACE;

export const platform: Platform = {
  store: () => diskStore(process.env.BRIDLE_CACHE || envPaths('bridle', { suffix: '' }).cache),
  defaultHub,
  tokenFor: (url) => (url.origin === new URL(defaultHub()).origin ? process.env.HF_TOKEN : undefined),
  async localFolder(path) {
    const status = await stat(path).catch(() => undefined);
    return status?.isDirectory() ? diskFolder(resolve(path)) : undefined;
  },
};

function diskFolder(location: string): ModelFolder {
  return {
    location,
    has: async (name) => (await openDiskFile(join(location, name))) !== undefined,
    stored: async (name) => (await openDiskFile(join(location, name))) ?? 'absent',
    async open(name) {
      const path = join(location, name);
      const file = await openDiskFile(path);
      const damage = file && (await findDamage(name, file));
      if (damage) throw new EngineError('model_damaged', `${path} ${damage}. Replace it with a sound copy.`);
      return file;
    },
  };
}
