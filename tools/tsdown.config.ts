import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Rolldown, type UserConfig } from 'tsdown';
import { shadowComponents } from './shadow-components.ts';

const entry = { index: 'src/engine/index.ts', grammar: 'src/grammar/index.ts' };
const cwd = fileURLToPath(new URL('..', import.meta.url));
const shared: UserConfig = { cwd, format: 'esm', target: 'es2023', fixedExtension: false, report: false };
const browser: UserConfig = { ...shared, platform: 'browser', outDir: 'dist/lib/browser', dts: false };

/** Points the code at the built workers, which lie beside it, where users' bundlers will find them. */
const builtWorkerUrl: Rolldown.Plugin = {
  name: 'built-worker-url',
  renderChunk: (code) => code.replace(/(?:\.\.\/)+workers\/([\w.-]+)\.ts/g, './$1.js'),
};

/** Keeps web-llm out of the worker that users' bundlers build. */
const webLlmAsFile: Rolldown.Plugin = {
  name: 'web-llm-as-file',
  resolveId: {
    order: 'pre',
    filter: { id: /^@mlc-ai\/web-llm$/ },
    handler: () => resolve(cwd, 'workers/packaged/web-llm.ts'),
  },
};

// The `#` imports are resolved here, so there is one build for each platform. Within each, the entries
// share their chunks, which keeps `GrammarError` one class.
export default defineConfig([
  {
    ...shared,
    // A server gets the elements' types and none of their code.
    entry: { ...entry, element: 'src/ui/element/api.ts', bridle: 'src/cli/bridle.ts' },
    platform: 'node',
    outDir: 'dist/lib/node',
    dts: true,
    plugins: [builtWorkerUrl],
  },
  {
    ...browser,
    entry: { ...entry, element: 'src/ui/element/index.ts' },
    plugins: [shadowComponents(), builtWorkerUrl],
    // Svelte and CodeMirror are bundled, so that they cannot clash with a user's own.
    deps: { onlyBundle: false },
    inputOptions: { resolve: { conditionNames: ['import', 'browser', 'production', 'default'] } },
    copy: ['src/ui/element/custom-elements.json'],
  },
  ...['check', 'inference', 'cpu-thread'].map((name) => ({
    ...browser,
    entry: { [name]: `workers/${name}.ts` },
    plugins: [builtWorkerUrl, webLlmAsFile],
    // One file: Vite's default worker format cannot be split.
    outputOptions: { codeSplitting: false },
  })),
]);
