import { downloadFiles, openPresent, type ModelFiles } from '../../../hub/download/download-files.ts';
import { optionalJson, requireJson, type ModelFolder } from '../../../hub/model-folder.ts';
import { readTokenizerConfig } from '../../../hub/tokenizer-config.ts';
import {
  checkpointEndTokens,
  checkpointWeights,
  configWeights,
} from '../../weights/checkpoint/checkpoint-weights.ts';
import { withCheck } from '../download-check.ts';
import type { DownloadOptions, OpenedFiles, OpenOptions } from '../model-format.ts';
import { SMALL_FILES } from './layout.ts';
import { listWeightFiles } from './weight-files.ts';

export async function openCheckpoint(folder: ModelFolder, options: OpenOptions): Promise<OpenedFiles> {
  const files = await fetchCheckpoint(folder, options);
  const shards = [...files].filter(([name]) => name.endsWith('.safetensors')).map(([, file]) => file);
  const config = await requireJson(folder, 'config.json');
  return {
    weights: await checkpointWeights(config, shards, options),
    tokenizer: {
      tokenizerJson: await requireJson(folder, 'tokenizer.json'),
      tokenizerConfig: await readTokenizerConfig(folder),
      endTokens: checkpointEndTokens([config, await optionalJson(folder, 'generation_config.json')]),
    },
  };
}

export function downloadCheckpoint(folder: ModelFolder, options: DownloadOptions): Promise<ModelFiles> {
  return fetchCheckpoint(folder, withCheck(options));
}

/** All that can refuse a checkpoint comes from its configuration, before its weights are fetched. */
async function fetchCheckpoint(folder: ModelFolder, options: OpenOptions): Promise<ModelFiles> {
  const config = await requireJson(folder, 'config.json');
  const outline = configWeights(config, options);
  options.check(outline);
  const small = await openPresent(folder, SMALL_FILES);
  const sizes = new Map([['tokenizer.json', 0], ...(await listWeightFiles(folder, config, outline))]);
  return new Map([...small, ...(await downloadFiles(folder, sizes, options.onProgress))]);
}
