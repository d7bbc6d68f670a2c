import { execFile } from 'node:child_process';
import { cp, mkdir } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** A user's shell: nothing of the npm that runs the tests, and the bundlers that our lockfile pins. */
export const userEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_local_prefix$/.test(name)),
  ),
  PATH: `${process.env.PATH}${delimiter}${join(CHECKOUT, 'node_modules/.bin')}`,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
};

/** Resolves with what the program printed, and rejects with all of it if the program fails. */
export async function run(cwd: string, program: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: userEnv })).stdout;
  } catch (cause) {
    throw new Error(`${cause.message}\n${cause.stdout}`, { cause });
  }
}

export async function copyExample(name: string, folder: string) {
  const filter = (path: string) => !/[\\/](node_modules|dist|model)$/.test(path);
  await cp(join(CHECKOUT, 'examples', name), folder, { recursive: true, filter });
  return folder;
}

/** Packs what `npm run build` has built. */
export async function pack(folder: string) {
  const printed = await run(CHECKOUT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(folder, printed.trim().split('\n').at(-1));
}

/** A git URL of the working tree as it stands, committed or not. Like a clone, it holds no build. */
export async function commitWorkingTree(folder: string) {
  await mkdir(folder);
  const git = (...args: string[]) =>
    run(CHECKOUT, 'git', '--git-dir', folder, '--work-tree', CHECKOUT, ...args);
  await run(folder, 'git', 'init', '--bare');
  await git('add', '--all');
  await git(
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--no-gpg-sign',
    '--no-verify',
    '-m',
    'Test',
  );
  return `git+${pathToFileURL(folder)}`;
}

/** The examples' bundlers come from the checkout, which spares an install. */
export const install = (project: string, source: string) =>
  run(project, 'npm', 'install', '--omit=dev', source);
