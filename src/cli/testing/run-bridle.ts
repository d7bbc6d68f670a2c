import { EventEmitter } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { scratchFolder } from '../../model/testing/scratch.ts';
import { runCommand } from '../command/program.ts';

/** Starts the command in this process. Emit SIGINT on `terminal` to interrupt it. */
export function startBridle(args: string[], input = '') {
  const output = { stdout: '', stderr: '' };
  const sink = (name: keyof typeof output) =>
    new Writable({
      write(chunk, _, done) {
        output[name] += chunk;
        done();
      },
    });
  const streams = { stdin: new PassThrough().end(input), stdout: sink('stdout'), stderr: sink('stderr') };
  const terminal = Object.assign(new EventEmitter(), streams);
  return { terminal, output, finished: runCommand(args, terminal).then((code) => ({ code, ...output })) };
}

export function runBridle(args: string[], input = '') {
  return startBridle(args, input).finished;
}

/** A file that lasts for the current test. */
export async function scratchFile(name: string, content: string | Uint8Array): Promise<string> {
  const path = join(await scratchFolder(), name);
  await writeFile(path, content);
  return path;
}
