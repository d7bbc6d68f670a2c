import type { RuntimeBuild } from './runtimes.ts';

// An old tab talks to a new service worker, so nothing here may change its meaning.

/** `describe` is answered with a `Build`, `activate` accepts an update, and `tidy` drops older builds' files. */
export interface Command {
  type: 'describe' | 'activate' | 'tidy';
}

export interface BuildFile {
  /** Its key in the cache, from which it can also be fetched. */
  url: string;
  runtime?: RuntimeBuild;
}

/** One build of the site, as its service worker knows it. */
export interface Build {
  cacheName: string;
  files: BuildFile[];
}
