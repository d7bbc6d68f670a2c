import { withinSeconds } from '../../async/abortable.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';

/** The browser fetches a runtime's files itself and reports no progress, so each has one long deadline. */
export const RUNTIME_DEADLINE_SECONDS = 600;

/** How browsers word a script that did not arrive, or was something else. */
const MISSING_RUNTIME = /dynamically imported module|module script failed/;

export function unlessStalled<Module>(loading: Promise<Module>): Promise<Module> {
  return withinSeconds(RUNTIME_DEADLINE_SECONDS, loading, () =>
    downloadFailure(new Error(`its script took over ${RUNTIME_DEADLINE_SECONDS} seconds`)),
  );
}

/** Undefined when `cause` is some other fault. */
export function asRuntimeDownloadFailure(cause: unknown): EngineError | undefined {
  return MISSING_RUNTIME.test(messageOf(cause)) ? downloadFailure(cause) : undefined;
}

function downloadFailure(cause: unknown): EngineError {
  return new EngineError(
    'download_failed',
    `The model's runtime could not be downloaded (${messageOf(cause)}). Check the connection, or reload the page.`,
    { cause },
  );
}
