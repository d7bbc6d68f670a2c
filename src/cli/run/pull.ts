import { resolve } from 'node:path';
import { downloadModel } from '../../model/formats/stored-models.ts';
import { findModel } from '../../hub/catalogue.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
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
  terminal.stdout.write(`${model} (${size}) is ${to === undefined ? 'stored' : `in ${resolve(to)}`}.\n`);
}
