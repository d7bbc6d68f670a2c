import { pickedOf } from '../../hub/store/picked-copies.ts';
import type { Tone } from '../controls/tone.ts';
import type { ModelChoice } from '../model/choices.ts';
import type { InstallState } from './installation.svelte.ts';
import type { SiteFiles } from './site-cache.svelte.ts';
import type { RuntimeBuild } from './runtimes.ts';

export interface Facts {
  install: InstallState;
  files: SiteFiles | undefined;
  /** The selected model, and the runtimes that it needs. */
  model: Pick<ModelChoice, 'id' | 'name' | 'stored' | 'obstacle'> | undefined;
  runtimes: RuntimeBuild[];
  canStoreModels: boolean;
}

export interface Readiness {
  tone: Tone;
  title: string;
  detail: string;
}

const ONLINE_ONLY = {
  insecure: 'Offline use and WebGPU need HTTPS or localhost.',
  unsupported: 'This browser allows no service worker.',
  failed: 'The page could not be stored, and will try again.',
};
const MOST_NAMED = 3;

/** "Ready offline" needs every file of the page, its workers, the runtime and the selected model. */
export function describeReadiness({ install, files, model, runtimes, canStoreModels }: Facts): Readiness {
  if (install !== 'installing' && install !== 'installed') {
    const works = canStoreModels
      ? 'Everything works while its host can be reached.'
      : 'Writing, testing and models on the CPU still work, but each visit fetches the model again.';
    return { tone: 'info', title: 'Online only', detail: `${ONLINE_ONLY[install]} ${works}` };
  }
  if (!files || !model) return { tone: 'busy', title: 'Preparing for offline use', detail: '' };

  const lacking = (wanted: (RuntimeBuild | undefined)[]): string[] =>
    files.missing.filter(({ runtime }) => wanted.includes(runtime)).map(({ name }) => name);
  const why = files.fault ? ` (${files.fault})` : '';

  const shell = lacking([undefined]);
  if (shell.length > 0) {
    return { tone: 'warning', title: 'Needs a connection', detail: `The page lacks ${list(shell)}${why}.` };
  }
  if (!canStoreModels) return editorOnly('idle', 'This browser cannot keep a model.');
  if (model.obstacle) return editorOnly('idle', `${model.name} cannot run on this device.`);
  if (model.stored?.state === 'partly')
    return editorOnly('warning', `${model.name} lacks ${list(model.stored.missing)}.`);
  if (model.stored?.state !== 'whole') {
    const step = pickedOf(model.id) ? `${model.name} must be copied whole` : `download ${model.name}`;
    return editorOnly('idle', `To generate offline too, ${step}.`);
  }

  const runtime = lacking(runtimes);
  const isUnseen = runtimes.some((name) => !files.runtimes.includes(name));
  if (isUnseen || (runtime.length > 0 && files.isStoring)) return editorOnly('busy', 'Storing the runtime.');
  if (runtime.length > 0) return editorOnly('warning', `The runtime lacks ${list(runtime)}${why}.`);
  return { tone: 'ok', title: 'Ready offline', detail: `This device holds the page and ${model.name}.` };
}

function editorOnly(tone: Tone, detail: string): Readiness {
  return { tone, title: 'Editor works offline', detail };
}

function list(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
