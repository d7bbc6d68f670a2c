import type { Device } from '../../hub/device.ts';
import type { ModelFiles } from '../../hub/download-files.ts';
import type { StoredFile } from '../../hub/file-store.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { LocateOptions } from '../../hub/locate-model.ts';
import type { ModelFolder } from '../../hub/model-folder.ts';

export interface DownloadOptions extends LocateOptions, Pick<LoadOptions, 'device' | 'onProgress'> {
  /** A model that this device cannot run is refused. Absent when the files are for another machine. */
  runsOn?: Device;
}

/** The files that a load reads, by name. Undefined stands for one that is not stored. */
export type Survey = Map<string, StoredFile | undefined>;

/** How one runtime's models are laid out. It imports no runtime, so that a page can ask what is stored. */
export interface ModelFormat {
  /** A model with such an id is asked for this format's configuration first. */
  usualId?: RegExp;
  /** Whether a model can have a file of this name that a load reads. The local hub serves no others. */
  reads(name: string): boolean;
  locate(id: string, device: Device, options: LocateOptions): Promise<ModelFolder>;
  /** Uses no network. */
  survey(folder: ModelFolder, id: string): Promise<Survey>;
  /** Stores every file that a load reads, and gives each the name under which a host serves it. */
  download(folder: ModelFolder, id: string, options: DownloadOptions): Promise<ModelFiles>;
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
