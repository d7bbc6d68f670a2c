import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const START = fileURLToPath(new URL('../../src/cli/start.ts', import.meta.url));
export const SITE_FOLDER =
  process.env.BRIDLE_SITE ?? fileURLToPath(new URL('../../dist/app', import.meta.url));

/** Runs the server behind `npm start` on a free port. Its hub keeps models in the usual disk cache. */
export async function startSite() {
  const server = spawn(process.execPath, ['--import', 'tsx', START, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const url = await new Promise<string>((resolve, reject) => {
    let printed = '';
    server.stdout.on('data', (chunk) => {
      const address = /http:\S+(?=\s)/.exec((printed += chunk));
      if (address) resolve(address[0]);
    });
    server.on('error', reject);
    server.on('exit', () => reject(new Error('The server ended. Is the site built? Run "npm run build".')));
  });
  return { url, stop: () => void server.kill() };
}
