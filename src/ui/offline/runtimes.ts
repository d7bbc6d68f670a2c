import type { RuntimeName } from '../../hub/format-names.ts';

/** The build's large files, which are stored only for a model that needs them. Our own kernels are part of the shell. */
export type RuntimeBuild = 'web-llm';

/** Undefined for a file of the shell: the page, its parts and its workers. */
export function runtimeOf(url: string): RuntimeBuild | undefined {
  // Named in tools/offline-site.ts.
  return /\/web-llm-[^/]*$/.test(url) ? 'web-llm' : undefined;
}

export function runtimesFor(runtime: RuntimeName | undefined): RuntimeBuild[] {
  return runtime === 'web-llm' ? [runtime] : [];
}
