import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { TEST_MODEL } from '../../../hub/catalogue.ts';
import { locateModel } from '../../../hub/locate-model.ts';
import { requireFile, requireJson } from '../../../hub/model-folder.ts';
import { checkpointGguf, type GgufQuantisation } from './checkpoint-gguf.ts';

/** Raise it when the conversion changes, so that an old file is not taken for a new one. */
const FOLDER = 'test-ggufs-1';

/** The path of a GGUF of the real test model. It is made once, from the checkpoint, beside the model cache. */
export async function testModelGguf(type: GgufQuantisation = 'Q8_0'): Promise<string> {
  const cache = process.env.BRIDLE_CACHE || envPaths('bridle', { suffix: '' }).cache;
  const path = join(cache, FOLDER, `${TEST_MODEL.split('/')[1]}-${type}.gguf`);
  if (existsSync(path)) return path;

  const folder = await locateModel(TEST_MODEL, {});
  const bytes = await checkpointGguf(type, {
    config: await requireJson(folder, 'config.json'),
    tokenizerJson: await requireJson(folder, 'tokenizer.json'),
    tokenizerConfig: await requireJson(folder, 'tokenizer_config.json'),
    files: [await requireFile(folder, 'model.safetensors')],
    preTokenizer: 'smollm',
  });
  // Test files run side by side, and none may find half a model.
  const draft = `${path}.${crypto.randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, bytes);
  await rename(draft, path);
  return path;
}
