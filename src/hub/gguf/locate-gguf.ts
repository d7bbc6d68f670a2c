import { platform } from '#platform';
import { EngineError } from '../../request/engine-error.ts';
import { findModel } from '../catalogue.ts';
import { GGUF_LISTING, refreshListing, storedListing } from './gguf-listing.ts';
import { baseName, chooseModel, isGgufName, modelNames, partNames, tagOf } from './gguf-names.ts';
import { hubFolder, type LocateOptions } from '../locate-model.ts';
import {
  isWebAddress,
  namesGguf,
  plainAddress,
  REPOSITORY_ID,
  taggedRepository,
  unescaped,
} from '../model-address.ts';
import type { LocalGguf, ModelFolder } from '../model-folder.ts';
import { pickedOf } from '../store/picked-copies.ts';
import { pickedFolder } from '../store/picked-folder.ts';
import { folderAt } from '../download/folder-at.ts';
import { webUrl } from '../download/remote-folder.ts';
import { storedPaths } from '../store/shelf.ts';

/** The folder that a GGUF model lies in, perhaps among others. Its `copy.clear` removes this model alone. */
export interface GgufFolder extends ModelFolder, Pick<LocalGguf, 'ollama'> {
  /** The model's files, where they can be told with no network. */
  knownParts(): Promise<string[] | undefined>;
  /** The same, asking the hub if need be. */
  findParts(): Promise<string[]>;
}

/** Finds a GGUF that `model` names beyond doubt, which a repository with no tag does not. Fetches nothing. */
export async function locateNamedGguf(
  model: string,
  options: LocateOptions,
): Promise<GgufFolder | undefined> {
  const id = plainAddress(model);
  const tagged = taggedRepository(id);
  if (findModel(id) && !tagged) return undefined;
  if (isWebAddress(id)) return namesGguf(id) ? atUrl(webUrl(id), options) : undefined;

  const local = await platform.localGguf(id);
  if (local) return inPlace(local);
  if (await platform.localFolder(id)) return undefined;

  const picked = pickedOf(id);
  const copy = picked?.kind === 'file' && (await pickedFolder(id, options.picked, options));
  if (copy) return withParts(copy, partNames(picked.name));

  // With no tag, OWNER/NAME is the hub's, whatever Ollama holds.
  const ollamas = REPOSITORY_ID.test(id) ? undefined : await platform.ollamaGguf(id);
  if (ollamas) return inPlace(ollamas);
  return tagged && taggedGguf(tagged.repository, tagged.tag, options);
}

/** What Ollama has pulled from the hub is not fetched a second time. */
async function taggedGguf(repository: string, tag: string, options: LocateOptions): Promise<GgufFolder> {
  const ours = inRepository(repository, /^latest$/i.test(tag) ? undefined : tag, options);
  if (await isBegun(ours, await ours.knownParts())) return ours;
  const ollamas = await platform.ollamaGguf(`hf.co/${repository}:${tag}`).catch(() => undefined);
  return ollamas ? inPlace(ollamas) : ours;
}

export function inRepository(
  repository: string,
  tag: string | undefined,
  options: LocateOptions,
): GgufFolder {
  const folder = hubFolder(repository, undefined, options);

  async function knownParts(): Promise<string[] | undefined> {
    const name = tag && isGgufName(tag) ? tag : chooseModel((await storedListing(folder)) ?? [], tag);
    return name === undefined ? undefined : partNames(name);
  }

  async function findParts(): Promise<string[]> {
    const known = await knownParts();
    if (known && (isGgufName(tag ?? '') || (await isBegun(folder, known)))) return known;
    const names = await refreshListing(repository, options);
    const name = chooseModel(names, tag);
    if (name) return partNames(name);
    const tags = modelNames(names).map((each) => tagOf(each, names));
    throw new EngineError(
      'model_not_found',
      tags.length > 0
        ? `${repository} has no ${tag}. After the colon, give one of: ${tags.join(', ')}.`
        : `The hub lists no GGUF model in ${repository}. Check the name. A checkpoint takes nothing after the colon, ` +
            "and a mirror that lists no files needs the file's name there.",
    );
  }
  return ggufFolder(folder, knownParts, findParts);
}

async function atUrl(url: URL, options: LocateOptions): Promise<GgufFolder> {
  const parts = partNames(unescaped(baseName(url.pathname)));
  return withParts(await folderAt(url, options, parts[0]), parts);
}

function inPlace({ folder, parts, ollama }: LocalGguf): GgufFolder {
  return { ...withParts(folder, parts), ollama };
}

function withParts(folder: ModelFolder, parts: string[]): GgufFolder {
  const named = async (): Promise<string[]> => parts;
  return ggufFolder(folder, named, named);
}

function ggufFolder(
  folder: ModelFolder,
  knownParts: GgufFolder['knownParts'],
  findParts: GgufFolder['findParts'],
): GgufFolder {
  const { copy, location } = folder;
  if (!copy) return { ...folder, knownParts, findParts };
  const clear = async (): Promise<void> => {
    for (const name of (await knownParts()) ?? []) await copy.remove(name);
    if (!(await storedPaths(new URL(location))).some(isGgufName)) await copy.remove(GGUF_LISTING);
  };
  return { ...folder, knownParts, findParts, copy: { ...copy, clear } };
}

export async function isBegun(folder: ModelFolder, parts: string[] | undefined): Promise<boolean> {
  // A store that cannot be read is explained by the download that follows.
  return Boolean(parts && (await folder.stored(parts[0]).catch(() => undefined)));
}
