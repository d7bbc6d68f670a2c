import { resolve } from 'node:path';
import { downloadModel, folderOf } from '../../model/formats/stored-models.ts';
import { findModel } from '../../hub/catalogue.ts';
import type { ModelFiles } from '../../hub/download/download-files.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import { isGgufName } from '../../hub/gguf/gguf-names.ts';
import { withProgress } from '../command/progress.ts';
import type { Terminal } from '../command/terminal.ts';
import { copyModel } from './copy-model.ts';
import { refuseForeignModel } from './model-name.ts';

/** Stores every file that loading reads, so that the model then loads with no network. */
export async function pull(
  model: string,
  { to, hub }: { to?: string; hub?: string },
  terminal: Terminal,
): Promise<void> {
  // The command cannot run a web-llm model, but it can fetch one for a page.
  if (!findModel(model)) refuseForeignModel(model);
  const files = await withProgress(terminal, (onProgress) => downloadModel(model, { hub, onProgress }));

  if (to !== undefined) await copyModel(files, to);
  const size = formatBytes([...files.values()].reduce((sum, file) => sum + file.size, 0));
  const place = to === undefined ? await placeOf(model, hub) : copyIn(to, files);
  terminal.stdout.write(`${model} (${size}) is ${place}.\n`);
}

async function placeOf(model: string, hub: string | undefined): Promise<string> {
  const { copy, location } = await folderOf(model, {}, { hub });
  return copy ? 'stored' : `read in place, in ${location}`;
}

/** Names what to give as the model: a GGUF's file, or else the folder. */
function copyIn(folder: string, files: ModelFiles): string {
  return `in ${resolve(folder, [...files.keys()].find(isGgufName) ?? '')}`;
}
