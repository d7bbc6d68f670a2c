import { EngineError } from '../../request/engine-error.ts';
import { findModel } from '../../hub/catalogue.ts';
import { CONFIG_FILES, type FormatName } from '../../hub/format-names.ts';
import { refreshListing } from '../../hub/gguf/gguf-listing.ts';
import { modelNames } from '../../hub/gguf/gguf-names.ts';
import { inRepository, isBegun, locateNamedGguf } from '../../hub/gguf/locate-gguf.ts';
import { locateModel, type LocateOptions } from '../../hub/locate-model.ts';
import { plainAddress, REPOSITORY_ID } from '../../hub/model-address.ts';
import type { ModelFolder } from '../../hub/model-folder.ts';
import { mlcFormat } from '../web-llm/format.ts';
import { checkpointFormat } from './checkpoint/format.ts';
import { ggufFormat } from './gguf/format.ts';
import type { ModelFormat } from './model-format.ts';

/** In the order in which a repository is tried, unless its name suggests one. */
export const formats: Record<FormatName, ModelFormat> = {
  checkpoint: checkpointFormat,
  mlc: mlcFormat,
  gguf: ggufFormat,
};

/** A model's format, where that can be told with no network. */
export async function knownFormat(id: string, options: LocateOptions): Promise<FormatName | undefined> {
  if (await locateNamedGguf(id, options)) return 'gguf';
  const listed = findModel(id);
  if (listed) return listed.runtime === 'web-llm' ? 'mlc' : 'checkpoint';

  const folder = await locateModel(id, options);
  const repository = repositoryOf(id, folder);
  const order = likeliestFirst(id);
  for (const format of order) {
    if (format === 'gguf') {
      const parts = repository ? await inRepository(repository, undefined, options).knownParts() : undefined;
      // A checkpoint's repository may list GGUF files too.
      if (parts && (format === order[0] || (await isBegun(folder, parts)))) return format;
      // GGUF repositories often have a config.json too, so one that is stored says little.
      if (repository && format === order[0] && !(await isWholeCheckpoint(folder, id))) return undefined;
    } else {
      // A store that cannot be read is explained by the download that follows.
      if (typeof (await folder.stored(CONFIG_FILES[format]).catch(() => undefined)) === 'object')
        return format;
    }
  }
  return undefined;
}

/** Tells by the files that the model has. */
export async function findFormat(id: string, options: LocateOptions): Promise<FormatName> {
  const known = await knownFormat(id, options);
  if (known) return known;
  const folder = await locateModel(id, options);
  const repository = repositoryOf(id, folder);
  const order = likeliestFirst(id);
  for (const format of order) {
    if (format !== 'gguf') {
      if (await folder.open(CONFIG_FILES[format])) return format;
    } else if (repository) {
      const listing = refreshListing(repository, options);
      // Many mirrors list nothing, which is no fault unless a GGUF was meant.
      if (modelNames(await (format === order[0] ? listing : listing.catch(() => []))).length > 0)
        return format;
    }
  }
  throw new EngineError(
    'model_not_found',
    `There is no config.json in ${id}, nor an mlc-chat-config.json. Check the model's name. ` +
      'For a GGUF, name its file. A LoRA adapter must first be merged into its base model.',
  );
}

function likeliestFirst(id: string): FormatName[] {
  const names = Object.keys(formats) as FormatName[];
  return [...new Set([...names.filter((name) => formats[name].usualId?.test(id)), ...names])];
}

/** Undefined for a folder on this machine, whose path may look like a repository's id. */
function repositoryOf(id: string, folder: ModelFolder): string | undefined {
  const address = plainAddress(id);
  return folder.copy && REPOSITORY_ID.test(address) ? address : undefined;
}

async function isWholeCheckpoint(folder: ModelFolder, id: string): Promise<boolean> {
  const survey = await checkpointFormat.survey(folder, id).catch(() => undefined);
  return survey !== undefined && [...survey.values()].every(Boolean);
}
