import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EngineError, messageOf } from '../request/engine-error.ts';
import { openDiskFile } from './store/disk-file.node.ts';
import { findDamage } from './download/file-damage.ts';
import type { StoredFile } from './store/file-store.ts';
import { CONFIG_FILES } from './format-names.ts';
import { isGgufName, modelNames, partNames } from './gguf/gguf-names.ts';
import type { LocalGguf, ModelFolder } from './model-folder.ts';

const GGUF_MAGIC = 'GGUF';
const OTHER_MODEL_FILE = /\.(safetensors|json|bin|onnx|pth?)$/i;

const pathOf = (given: string): string => resolve(/^file:\/\/\//i.test(given) ? fileURLToPath(given) : given);

/** An empty name, as an unset variable gives, is not the working folder. */
const statusOf = async (given: string): Promise<Stats | undefined> =>
  given === '' ? undefined : stat(pathOf(given)).catch(() => undefined);

export async function localFolder(given: string): Promise<ModelFolder | undefined> {
  const status = await statusOf(given);
  if (status?.isFile() && OTHER_MODEL_FILE.test(given)) {
    throw new EngineError(
      'model_not_found',
      `${given} is not a GGUF file. For a checkpoint, give the folder that has its config.json and safetensors.`,
    );
  }
  return status?.isDirectory() ? diskFolder(pathOf(given)) : undefined;
}

export async function localGguf(given: string): Promise<LocalGguf | undefined> {
  const path = pathOf(given);
  const status = await statusOf(given);
  if (status?.isDirectory()) return onlyGgufIn(path);
  if (!status?.isFile() || !(isGgufName(path) || (await startsAsGguf(path)))) return undefined;
  return { folder: diskFolder(dirname(path)), parts: partNames(basename(path)) };
}

/** Ollama's blobs have no extension. */
async function startsAsGguf(path: string): Promise<boolean> {
  const opening = await (await openDiskFile(path))?.read(0, GGUF_MAGIC.length).catch(() => undefined);
  return new TextDecoder().decode(opening) === GGUF_MAGIC;
}

async function onlyGgufIn(path: string): Promise<LocalGguf | undefined> {
  const names = await readdir(path).catch(() => []);
  if (names.some((name) => name.endsWith('.safetensors') || name === CONFIG_FILES.mlc)) return undefined;
  // macOS leaves a `._NAME` beside each file on a foreign disk.
  const models = modelNames(names.filter((name) => !name.startsWith('.')));
  if (models.length <= 1)
    return models[0] ? { folder: diskFolder(path), parts: partNames(models[0]) } : undefined;
  throw new EngineError(
    'model_not_found',
    `${path} holds ${models.length} GGUF models. Give the path of one: ${models.join(', ')}.`,
  );
}

export function diskFolder(location: string): ModelFolder {
  async function open(name: string): Promise<StoredFile | undefined> {
    const path = join(location, name);
    const file = await openDiskFile(path);
    const damage =
      file &&
      (await findDamage(name, file).catch((cause: unknown) => {
        throw new EngineError('storage_failed', `Could not read ${path} (${messageOf(cause)}).`, { cause });
      }));
    if (damage) throw new EngineError('model_damaged', `${path} ${damage}. Replace it with a sound copy.`);
    return file;
  }
  return {
    location,
    has: async (name) => (await openDiskFile(join(location, name))) !== undefined,
    stored: async (name) => (await openDiskFile(join(location, name))) ?? 'absent',
    peek: open,
    open,
  };
}
