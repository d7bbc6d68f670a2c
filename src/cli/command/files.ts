import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../request/engine-error.ts';
import { Failure } from './failure.ts';
import type { Terminal } from './terminal.ts';

/** A text, and what messages call it. */
export interface Source {
  name: string;
  text: string;
}

/** Reads a file, or standard input for `-`. A byte-order mark is dropped. */
export async function readSource(path: string, { stdin }: Terminal): Promise<Source> {
  const name = path === '-' ? '<stdin>' : path;
  try {
    const bytes = await (path === '-' ? buffer(stdin) : readFile(path));
    return { name, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
  } catch (error) {
    throw fileFailure(name, error);
  }
}

export async function readJson(path: string, terminal: Terminal): Promise<unknown> {
  const { name, text } = await readSource(path, terminal);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Failure(`${name}: This is not JSON: ${messageOf(error)}.`);
  }
}

export function fileFailure(name: string, error: unknown): Failure {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  const reason =
    code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
      ? 'This is not UTF-8 text. Save it as UTF-8'
      : (getSystemErrorMap().get(errno)?.[1] ?? messageOf(error));
  return new Failure(`${name}: ${reason}.`);
}
