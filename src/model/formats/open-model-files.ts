import { locateModel } from '../../hub/locate-model.ts';
import { openCheckpoint } from './checkpoint/download.ts';
import { findFormat } from './formats.ts';
import { openGgufModel } from './gguf/download.ts';
import { ggufFormat } from './gguf/format.ts';
import type { OpenedFiles, OpenOptions } from './model-format.ts';

/** Opens a GGUF or a checkpoint, after fetching what is not at hand. The weights stay in their files. */
export async function openModelFiles(id: string, options: OpenOptions): Promise<OpenedFiles> {
  return (await findFormat(id, options)) === 'gguf'
    ? openGgufModel(await ggufFormat.locate(id, {}, options), options)
    : openCheckpoint(await locateModel(id, options), options);
}
