import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '../request/engine-error.ts';
import { createAppServer } from './app-server.ts';

const HOST = '127.0.0.1';
/** Fixed, because a browser keeps its stored models per port. */
const DEFAULT_PORT = '4173';
/** The browser tests may name another build of the site. */
const APP_FOLDER = process.env.BRIDLE_SITE ?? fileURLToPath(new URL('../../dist/app', import.meta.url));

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function readPort(): number {
  let port: string;
  try {
    port = parseArgs({ options: { port: { type: 'string' } } }).values.port ?? DEFAULT_PORT;
  } catch (error) {
    fail(`${messageOf(error)}.\nUsage: npm start -- [--port N]`);
  }
  if (/^\d+$/.test(port) && Number(port) <= 65535) return Number(port);
  fail(`"${port}" is not a port. Give a number from 1 to 65535, or 0 for any free port.`);
}

const port = readPort();
const server = createAppServer(APP_FOLDER);
server.on('error', (error: NodeJS.ErrnoException) => {
  const reason = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
  fail(`Port ${port} ${reason}. Choose another: npm start -- --port N`);
});
server.listen(port, HOST, () => {
  if (!existsSync(join(APP_FOLDER, 'index.html'))) fail('The page is not built. Run "npm run build" first.');
  console.log(`Bridle is running at http://${HOST}:${(server.address() as AddressInfo).port}/`);
});
