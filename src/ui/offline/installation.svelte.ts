import { messageSW } from 'workbox-window/messageSW.js';
import type { Build, Command } from './protocol.ts';

export type InstallState = 'insecure' | 'unsupported' | 'installing' | 'failed' | 'installed';

/** The page's service worker, and the update that it may have in store. */
export class Installation {
  state: InstallState = $state('installing');
  /** A newer build is stored whole, and a reload can show it. */
  hasUpdate = $state(false);
  /** Counts the changes of worker, for those who watch. */
  changes = $state(0);
  readonly #url: string;
  #registration: ServiceWorkerRegistration | undefined;
  /** The worker of the build that this tab runs. */
  #own: ServiceWorker | null = null;

  constructor(url: string) {
    this.#url = url;
  }

  /** Installs the worker, or looks for a newer one. Never rejects. */
  async check(): Promise<void> {
    if (this.#registration?.active) return void (await this.#registration.update().catch(() => undefined));
    try {
      const registration = await navigator.serviceWorker.register(this.#url);
      registration.onupdatefound = () => this.#follow(registration);
      this.#follow((this.#registration = registration));
      tell(registration.active, { type: 'tidy' });
    } catch (error) {
      // A TypeError from a browser that has service workers means that the script could not be fetched.
      const isNetwork = 'serviceWorker' in navigator && error instanceof TypeError;
      this.state = !isSecureContext ? 'insecure' : isNetwork ? 'failed' : 'unsupported';
    }
  }

  /** The builds that may open next: a waiting one takes over when the last tab closes. */
  async builds(): Promise<Build[]> {
    const workers = [this.#registration?.active, this.#registration?.waiting];
    const builds = await Promise.all(workers.map((worker) => worker && buildOf(worker)));
    return builds.flatMap((build) => build ?? []);
  }

  /** Resolves when a reload would show the newest build. Reloads no tab. */
  async acceptUpdate(): Promise<void> {
    const waiting = this.#registration?.waiting;
    if (!waiting) return;
    tell(waiting, { type: 'activate' });
    await new Promise((resolve) => waiting.addEventListener('statechange', resolve, { once: true }));
  }

  #follow(registration: ServiceWorkerRegistration): void {
    const { installing, waiting, active } = registration;
    for (const worker of [installing, waiting, active]) {
      if (worker) worker.onstatechange = () => this.#follow(registration);
    }
    this.#own ??= active;
    this.hasUpdate = active !== null && (waiting !== null || active !== this.#own);
    const isComing = [installing, waiting].some((worker) => worker && worker.state !== 'redundant');
    this.state = active ? 'installed' : isComing ? 'installing' : 'failed';
    this.changes++;
  }
}

/** Undefined for a worker that is replaced before it answers, on which `messageSW` alone would wait for ever. */
function buildOf(worker: ServiceWorker): Promise<Build | undefined> {
  const answered = new AbortController();
  return new Promise<Build | undefined>((resolve) => {
    const giveUpIfGone = (): void => void (worker.state === 'redundant' && resolve(undefined));
    worker.addEventListener('statechange', giveUpIfGone, { signal: answered.signal });
    giveUpIfGone();
    void messageSW(worker, { type: 'describe' } satisfies Command).then(resolve);
  }).finally(() => answered.abort());
}

function tell(worker: ServiceWorker | null, command: Command): void {
  worker?.postMessage(command);
}
