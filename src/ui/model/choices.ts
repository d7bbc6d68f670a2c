import type { StoredModel } from '../../model/formats/stored-models.ts';
import { catalogue, findModel, modelsFor, type CatalogueModel } from '../../hub/catalogue.ts';
import type { Device } from '../../hub/device.ts';
import type { RuntimeName } from '../../hub/format-names.ts';
import type { ComputeDevice } from '../../hub/load-options.ts';
import { pickedOf } from '../../hub/store/picked-copies.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import type { StorageSpace } from './storage-space.ts';

/** What is known of this device and its store. Each part is undefined until it has been found out. */
export interface Circumstances {
  device?: Device;
  /** The user's choice of device. */
  wanted?: ComputeDevice;
  space?: StorageSpace | 'none';
  stored?: StoredModel;
  /** The store has not yet been searched for it. */
  isUnchecked?: boolean;
}

export interface ModelChoice {
  id: string;
  name: string;
  /** Undefined for a user's own model until it is stored, since nothing is fetched to find out. */
  size: string | undefined;
  /** For a menu: the name, and the size where it is known. */
  label: string;
  stored: StoredModel | undefined;
  isUnchecked: boolean;
  /** Known for the catalogue's models and for stored ones. */
  runtime: RuntimeName | undefined;
  /** Why this device cannot run it. */
  obstacle: string | undefined;
  /** Present when what is missing of it is more than the free storage. */
  shortage: string | undefined;
}

export function describeModel(id: string, circumstances: Circumstances = {}): ModelChoice {
  const { space, stored, isUnchecked = false } = circumstances;
  const listed = findModel(id);
  const picked = pickedOf(id);
  const name =
    listed?.label ?? (picked?.kind === 'folder' ? `${picked.name} (folder)` : (picked?.name ?? id));
  const runtime = listed?.runtime ?? stored?.runtime;
  const estimate =
    listed && `${listed.runtime === 'web-llm' ? 'about ' : ''}${formatBytes(listed.downloadBytes)}`;
  const isWhole = stored?.state === 'whole';
  const size = isWhole ? formatBytes(stored.storedBytes) : estimate;
  const neededBytes = listed && !isWhole ? listed.downloadBytes - (stored?.storedBytes ?? 0) : 0;
  return {
    id,
    name,
    size,
    label: size ? `${name} · ${size}` : name,
    stored,
    isUnchecked,
    runtime,
    obstacle: obstacleTo(listed, runtime, circumstances),
    shortage:
      typeof space === 'object' && neededBytes > space.freeBytes
        ? `Needs ${formatBytes(neededBytes)} of storage, and ${formatBytes(space.freeBytes)} is free.`
        : undefined,
  };
}

function obstacleTo(
  listed: CatalogueModel | undefined,
  runtime: RuntimeName | undefined,
  { device, wanted }: Circumstances,
): string | undefined {
  if (!device) return undefined;
  if (listed && !modelsFor(device).includes(listed)) {
    const suitsDesktop = modelsFor({ gpu: device.gpu }).includes(listed);
    return suitsDesktop ? 'Needs more than a phone gives a tab.' : `Needs a GPU. ${describeGpu(device)}`;
  }
  return runtime === 'web-llm' && wanted === 'wasm' ? 'Needs a GPU, and the CPU is chosen.' : undefined;
}

export function describeGpu({ gpu }: Device): string {
  if (!gpu) return 'WebGPU is not available here.';
  if (gpu.software) return 'WebGPU is only emulated here.';
  const name = gpu.name ? `This GPU (${gpu.name})` : 'This GPU';
  if (!gpu.suitsWebLlm) return `${name} has limits too low for web-llm.`;
  return modelsFor({ gpu }).length === catalogue.length
    ? `${name} can run every model listed.`
    : `${name} has buffers too small for the larger models.`;
}

/** What pressing Run would cost. Undefined when the model is stored and can run. */
export function noticeFor(choice: ModelChoice, canStore: boolean): string | undefined {
  const { id, name, size, stored, obstacle, shortage } = choice;
  if (obstacle) return `${name}: ${obstacle} Choose another model.`;
  if (stored?.state === 'whole') return undefined;
  if (pickedOf(id)) return choice.isUnchecked ? undefined : `${name} is not stored whole yet.`;
  if (shortage) return `${name}: ${shortage} Delete a stored model under Manage, or choose a smaller one.`;
  const what = size ? `${name} (${size})` : 'this model';
  if (choice.isUnchecked) return `Run downloads ${what}, unless it is stored already.`;
  if (!canStore) return `Run downloads ${what}. This browser allows no storage, so it is not kept.`;
  if (stored?.state === 'partly') return `Run downloads the rest of ${what}.`;
  return `Run downloads ${what} once.${size ? '' : ' Its size shows as it starts.'}`;
}
