import { field, invalidRequest, words } from '../../request/wording.ts';
import type { Device } from '../../hub/device.ts';

const DEFAULT_CONTEXT_SIZE = 4096;
const PHONE_CONTEXT_SIZE = 2048;

export function chooseContextSize(requested: number | undefined, modelLimit: number, device: Device): number {
  if (requested === undefined)
    return Math.min(device.phone ? PHONE_CONTEXT_SIZE : DEFAULT_CONTEXT_SIZE, modelLimit);
  if (Number.isInteger(requested) && requested >= 2 && requested <= modelLimit) return requested;
  throw invalidRequest(
    words`${field('contextSize')} is ${requested}. Give a whole number from 2 to this model's limit of ${modelLimit}.`,
  );
}
