import { resolve } from 'node:path';
import { readArchitecture } from '../../backends/onnx/architecture.ts';
import { listWeightFiles } from '../../backends/onnx/weight-files.ts';
import { meteredFolder } from '../../models/download-meter.ts';
import { formatBytes, type StoredFile } from '../../models/file-store.ts';
import { locateModel } from '../../models/locate-model.ts';
import { requireFile, requireJson } from '../../models/model-folder.ts';
import { withProgress } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';
import { copyModel } from './copy-model.ts';
import { refuseForeignModel } from './open-engine.ts';

const SMALL_FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'model.safetensors.index.json',
];

/** Stores every file that loading reads, so that the model then loads with no network. */
export async function pull(
  model: string,
  options: { to?: string; hub?: string },
  terminal: Terminal,
): Promise<void> {
  refuseForeignModel(model);
  const folder = await locateModel(model, options);
  const config = await requireJson(folder, 'config.json');
  const weights = await listWeightFiles(folder, config, readArchitecture(config));
  const largeFiles = new Map([['tokenizer.json', 0], ...weights]);

  const files = new Map<string, StoredFile>();
  for (const name of SMALL_FILES) {
    const file = await folder.open(name);
    if (file) files.set(name, file);
  }
  await withProgress(terminal, async (onProgress) => {
    const downloads = meteredFolder(folder, largeFiles, onProgress);
    for (const name of largeFiles.keys()) files.set(name, await requireFile(downloads, name));
  });

  if (options.to !== undefined) await copyModel(files, options.to);
  const size = formatBytes([...files.values()].reduce((sum, file) => sum + file.size, 0));
  const place = options.to === undefined ? 'stored' : `in ${resolve(options.to)}`;
  terminal.stdout.write(`${model} (${size}) is ${place}.\n`);
}
