import { EngineError } from '../../errors/engine-error.ts';
import type { Device } from '../../hub/device.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { LoadedModel } from '../loaded-model.ts';
import type { BatchTrial } from './batch-check.ts';

/** A model as its runtime hands it over: its backend is not yet guarded, nor its batching checked. */
export interface OpenedModel extends Omit<LoadedModel, 'id' | 'runtime' | 'batchSize'> {
  batchTrial: BatchTrial;
  /** Names the kernels in use. A remembered batching check holds only while this stays the same. */
  build: string;
}

/** What each runtime's folder exports from its `open-model.ts`. */
export interface Runtime {
  openModel(id: string, device: Device, options: LoadOptions): Promise<OpenedModel>;
}

const DEFAULT_CONTEXT_SIZE = 4096;

export function chooseContextSize(requested: number | undefined, modelLimit: number): number {
  if (requested === undefined) return Math.min(DEFAULT_CONTEXT_SIZE, modelLimit);
  if (Number.isInteger(requested) && requested >= 2 && requested <= modelLimit) return requested;
  throw new EngineError(
    'invalid_request',
    `contextSize is ${requested}. Give a whole number from 2 to this model's limit of ${modelLimit}.`,
  );
}
