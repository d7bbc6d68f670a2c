import { createSHA256 } from 'hash-wasm';
import type { Hasher } from '../model-folder.ts';

/** A browser's own SHA-256 takes only what is in memory whole. */
export const wasmSha256 = (): Promise<Hasher> => createSHA256();
