import type { Device } from '../../hub/device.ts';
import type { ModelFiles } from '../../hub/download/download-files.ts';
import type { StoredFile } from '../../hub/store/file-store.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { LocateOptions } from '../../hub/locate-model.ts';
import type { ModelFolder } from '../../hub/model-folder.ts';
import type { TokenizerFiles } from '../loaded-model.ts';
import type { Weights } from '../weights/weights.ts';

export interface FetchOptions extends LocateOptions, Pick<LoadOptions, 'weights' | 'onProgress'> {}

export interface DownloadOptions extends FetchOptions, Pick<LoadOptions, 'device'> {
  /** A model that this device cannot run is refused. Absent when the files are for another machine. */
  runsOn?: Device;
}

export interface OpenOptions extends FetchOptions {
  /** Sees the model before any weight is fetched, and throws to refuse it. No tensor can be read. */
  check(headers: Weights): void;
}

/** A model for Bridle's own kernels. */
export interface OpenedFiles {
  weights: Weights;
  tokenizer: TokenizerFiles;
}

/** The files that a load reads, by name. Undefined stands for one that is not stored. */
export type Survey = Map<string, StoredFile | undefined>;

/** How one kind of model is laid out. It imports no runtime, so that a page can ask what is stored. */
export interface ModelFormat<Folder extends ModelFolder = ModelFolder> {
  /** A model with such an id is tried as this format first. */
  usualId?: RegExp;
  /** Whether a model can have a file of this name that a load reads. The local hub serves no others. */
  reads(name: string): boolean;
  locate(id: string, device: Device, options: LocateOptions): Promise<Folder>;
  /** Uses no network. */
  survey(folder: Folder, id: string): Promise<Survey>;
  /** Stores every file that a load reads, and gives each the name under which a host serves it. */
  download(folder: Folder, id: string, options: DownloadOptions): Promise<ModelFiles>;
}

/** Leaves out the files that the model is known not to have. */
export async function lookUpFiles(folder: ModelFolder, names: string[]): Promise<Survey> {
  const survey: Survey = new Map();
  for (const name of names) {
    const file = await folder.stored(name);
    if (file !== 'absent') survey.set(name, file);
  }
  return survey;
}
