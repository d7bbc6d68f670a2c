import { messageOf } from '../../request/engine-error.ts';
import { fileName, missingFiles, storeFile } from './build-files.ts';
import type { Installation } from './installation.svelte.ts';
import type { Build } from './protocol.ts';
import { runtimeOf, type RuntimeBuild } from './runtimes.ts';

export interface SiteFiles {
  /** The runtimes that were looked for. */
  runtimes: RuntimeBuild[];
  missing: { name: string; runtime: RuntimeBuild | undefined }[];
  isStoring: boolean;
  /** Why the missing files could not be stored. */
  fault?: string;
}

/** Keeps the site's own files stored, and knows which are not. It needs no control of the page. */
export class SiteCache {
  /** Undefined until the first look. */
  files: SiteFiles | undefined = $state.raw();
  readonly #installation: Installation;
  #lastTurn: Promise<void> = Promise.resolve();

  constructor(installation: Installation) {
    this.#installation = installation;
  }

  /** Fetches what is missing of the shell and of `runtimes`. */
  keep(runtimes: RuntimeBuild[]): void {
    this.#lastTurn = this.#lastTurn.then(() => this.#keep(runtimes)).catch(() => (this.files = undefined));
  }

  async #keep(runtimes: RuntimeBuild[]): Promise<void> {
    const builds = await this.#installation.builds();
    if (builds.length === 0) return;
    const look = async (isStoring: boolean, fault?: string): Promise<[Build, string][]> => {
      const gaps: [Build, string][] = [];
      for (const build of builds) {
        for (const url of await missingFiles(build, runtimes)) gaps.push([build, url]);
      }
      const missing = gaps.map(([, url]) => ({ name: fileName(url), runtime: runtimeOf(url) }));
      this.files = { runtimes, missing, isStoring, fault };
      return gaps;
    };

    let fault: string | undefined;
    for (const [build, url] of await look(true)) {
      await storeFile(build, url).catch((error: unknown) => (fault ??= messageOf(error)));
    }
    await look(false, fault);
  }
}
