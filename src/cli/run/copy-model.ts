import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignoreMissing, openDiskFile } from '../../hub/store/disk-file.node.ts';
import type { ModelFiles } from '../../hub/download/download-files.ts';
import { chunksOf, type StoredFile } from '../../hub/store/file-store.ts';
import { TOOL_TEMPLATE } from '../../hub/tokenizer-config.ts';
import { formats } from '../../model/formats/formats.ts';
import { Failure } from '../command/failure.ts';
import { fileFailure } from '../command/files.ts';

/** Adds to `folder` the files that it lacks. If any that it has would be lost or hidden, nothing is written. */
export async function copyModel(files: ModelFiles, folder: string): Promise<void> {
  try {
    await refuseStrangers(files, folder);
    for (const [name, file] of await lackingFiles(files, folder)) await writeWhole(join(folder, name), file);
  } catch (error) {
    throw error instanceof Failure ? error : fileFailure(folder, error);
  }
}

/** A load reads a folder as one model, so another's file there would hide ours or be hidden by them. */
async function refuseStrangers(files: ModelFiles, folder: string): Promise<void> {
  const isFolderFile = (name: string): boolean => formats.checkpoint.reads(name) || formats.mlc.reads(name);
  // A GGUF file stands alone.
  if (![...files.keys()].some(isFolderFile)) return;
  for (const name of [...((await readdir(folder).catch(ignoreMissing)) ?? []), TOOL_TEMPLATE]) {
    if (isFolderFile(name) && !files.has(name) && (await exists(join(folder, name)))) {
      throw new Failure(`${folder}: This folder already holds another model's ${name}. Choose an empty one.`);
    }
  }
}

async function lackingFiles(files: ModelFiles, folder: string): Promise<ModelFiles> {
  const lacking: ModelFiles = new Map();
  for (const [name, file] of files) {
    const path = join(folder, name);
    if (!(await exists(path))) lacking.set(name, file);
    else if (!(await holdsSameBytes(path, file))) {
      throw new Failure(`${folder}: This folder already holds a different ${name}. Choose an empty one.`);
    }
  }
  return lacking;
}

/** A link counts, even one whose target is out of reach. */
async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(ignoreMissing)) !== undefined;
}

async function holdsSameBytes(path: string, ours: StoredFile): Promise<boolean> {
  const theirs = await openDiskFile(path);
  if (theirs?.size !== ours.size) return false;
  let start = 0;
  for await (const chunk of chunksOf(ours)) {
    if (Buffer.compare(chunk, await theirs.read(start, start + chunk.length)) !== 0) return false;
    start += chunk.length;
  }
  return true;
}

/** A file gets its name only once it is whole, so that an interrupted copy is never served. */
async function writeWhole(path: string, file: StoredFile): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.partial`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, chunksOf(file), { flag: 'wx' });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
