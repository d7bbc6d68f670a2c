import type { Readable, Writable } from 'node:stream';

/** The parts of `process` that the command uses. Results go to `stdout`, and all else to `stderr`. */
export interface Terminal {
  stdin: Readable & { isTTY?: boolean; fd?: number };
  stdout: Writable & { isTTY?: boolean };
  stderr: Writable & { isTTY?: boolean; columns?: number };
  once(signal: 'SIGINT' | 'SIGTERM', listener: () => void): unknown;
}

export const Exit = { Ok: 0, Failed: 1, Usage: 2, Interrupted: 130 } as const;
export type ExitCode = (typeof Exit)[keyof typeof Exit];
