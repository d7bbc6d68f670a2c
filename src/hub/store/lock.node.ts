import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/**
 * Takes the lock on a path, and resolves to what frees it, or to undefined if it is held. The lock is a local
 * socket, since the system closes that when its process dies. A lock file would outlive a kill.
 */
export async function lock(
  path: string,
  platform: string = process.platform,
): Promise<(() => void) | undefined> {
  const realPath = join(await realpath(dirname(path)), basename(path));
  const name = `bridle-${createHash('sha256').update(realPath).digest('hex').slice(0, 24)}`;
  const nameless = { linux: `\0${name}`, win32: `\\\\?\\pipe\\${name}` }[platform];
  const address = nameless ?? join(tmpdir(), name);
  let server = await listen(address);
  // Elsewhere the socket has a file, which a process that was killed leaves behind.
  if (!server && !nameless && !(await answers(address))) {
    await rm(address, { force: true });
    server = await listen(address);
  }
  return server?.close.bind(server);
}

async function listen(address: string): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(address), 'listening');
    return server;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return undefined;
    throw error;
  }
}

async function answers(address: string): Promise<boolean> {
  const socket = connect(address);
  const isAnswered = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return isAnswered;
}
