import { copyFile, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { publint } from 'publint';
import ts from 'typescript';
import { build } from 'vite';
import { expect, test } from './fixtures.ts';
import { run } from './project.ts';

/** A guard against growth: a little above the size that docs/measurements.md gives. */
const MOST_GRAMMAR_BYTES = 150_000;

/** The whole of an entry, as a user's bundler makes it for the browser. */
async function bundle(project: string, entry: string) {
  const { output } = await build({
    root: project,
    logLevel: 'error',
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input: entry, preserveEntrySignatures: 'strict', external: isBuiltin },
    },
  });
  const chunks = output.filter(({ type }) => type === 'chunk');
  const packages = chunks.flatMap(({ moduleIds }) =>
    moduleIds.flatMap((id) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? []),
  );
  return { output, chunks, packages: [...new Set(packages)].sort() };
}

test('publint has nothing to say about the tarball', async ({ tarball }) => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(await readFile(tarball)).buffer } });
  expect(messages).toEqual([]);
});

test('installed with its dependencies, the package is at most 70 MB', async ({ project }) => {
  const entries = await readdir(join(project, 'node_modules'), { recursive: true, withFileTypes: true });
  // Vite's dev server keeps its own copies there.
  const files = entries.filter((entry) => entry.isFile() && !entry.parentPath.includes('.vite'));
  let bytes = 0;
  for (const { parentPath, name } of files) bytes += (await stat(join(parentPath, name))).size;
  console.log(`Installed: ${(bytes / 1e6).toFixed(1)} MB`);
  expect(bytes).toBeLessThanOrEqual(70e6);
});

test('the types resolve, and are sound, for bundlers and for Node', async ({ project }) => {
  await copyFile(new URL('consumer.ts', import.meta.url), join(project, 'consumer.ts'));
  const check = (...flags: string[]) =>
    run(
      project,
      'tsc',
      'consumer.ts',
      '--noEmit',
      '--strict',
      '--target',
      'es2022',
      '--skipDefaultLibCheck',
      ...flags,
    );
  const printed = await Promise.all([
    check('--module', 'esnext', '--moduleResolution', 'bundler'),
    check('--module', 'node16', '--moduleResolution', 'node16'),
  ]);
  expect(printed).toEqual(['', '']);
});

test('importing any entry on a server is harmless, whichever build the server picks', async ({ project }) => {
  const script = `
    const before = Reflect.ownKeys(globalThis);
    for (const entry of process.argv.slice(1)) await import(entry);
    console.log(JSON.stringify(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)).map(String)));`;
  const { exports } = JSON.parse(await readFile(join(project, 'node_modules/bridle/package.json'), 'utf8'));
  const entries = Object.entries<{ default?: string }>(exports)
    .filter(([, target]) => target.default)
    .flatMap(([path, target]) => [`bridle${path.slice(1)}`, `./node_modules/bridle/${target.default}`]);
  expect(entries).toContain('bridle/grammar');
  // It ends by itself, so nothing was started; and it adds no global.
  expect(await run(project, 'node', '--input-type=module', '--eval', script, ...entries)).toBe('[]\n');
});

test('a server build that inlines the package and its dependencies runs, without web-llm', async ({
  project,
}) => {
  const page = `
    import { createEngine } from 'bridle';
    import 'bridle/element';
    import { Grammar } from 'bridle/grammar';
    console.log(typeof createEngine, Grammar.fromJsonSchema('{"type": "null"}').accepts('null'));`;
  await writeFile(join(project, 'server.js'), page);
  const { output } = await build({
    root: project,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr: 'server.js', outDir: 'server-build' },
  });
  expect(await run(project, 'node', 'server-build/server.js')).toBe('function true\n');
  const modules = output.flatMap(({ moduleIds = [] }) => moduleIds);
  expect(modules.filter((id) => id.includes('@mlc-ai'))).toEqual([]);
});

test('no browser entry or worker imports a Node built-in, which would break a bundler', async ({
  project,
}) => {
  const folder = join(project, 'node_modules/bridle/dist/lib/browser');
  const scripts = (await readdir(folder)).filter((name) => name.endsWith('.js'));
  const imported = [];
  for (const name of scripts) {
    const { importedFiles } = ts.preProcessFile(await readFile(join(folder, name), 'utf8'), true, true);
    imported.push(...importedFiles.map(({ fileName }) => fileName));
  }
  expect(imported).toContain('comlink');
  expect(imported.filter(isBuiltin)).toEqual([]);
});

test("the engine brings neither Node nor a model runtime into the page's own code", async ({ project }) => {
  const { chunks, packages } = await bundle(project, 'bridle');
  expect(chunks.flatMap((chunk) => [...chunk.imports, ...chunk.dynamicImports]).filter(isBuiltin)).toEqual(
    [],
  );
  expect(packages).toContain('comlink');
  expect(packages.filter((name) => /watr|web-llm|tokenizers/.test(name))).toEqual([]);
});

test('bridle/grammar is small, and pulls in no runtime', async ({ project }) => {
  const { output, packages } = await bundle(project, 'bridle/grammar');
  expect(packages).toEqual([
    '@eslint-community/regexpp',
    'bridle',
    'fastest-levenshtein',
    'jsonc-parser',
    'pure-rand',
  ]);
  expect(output).toHaveLength(1);
  expect(output[0].imports).toEqual([]);
  const bytes = gzipSync(output[0].code).length;
  console.log(`bridle/grammar: ${bytes} bytes, minified and gzipped`);
  expect(bytes).toBeLessThanOrEqual(MOST_GRAMMAR_BYTES);
});
