import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Rolldown, type UserConfig } from 'tsdown';
import { hoistVars } from './scripts/hoist-vars.ts';
import { shadowComponents } from './vite.components.config.ts';

const entry = { index: 'src/engine/index.ts', grammar: 'src/grammar/index.ts' };
const shared: UserConfig = { format: 'esm', target: 'es2023', fixedExtension: false, report: false };
const browser: UserConfig = { ...shared, platform: 'browser', outDir: 'dist/lib/browser', dts: false };

/** Points the code at the built workers, which lie beside it, where users' bundlers will find them. */
const builtWorkerUrl: Rolldown.Plugin = {
  name: 'built-worker-url',
  renderChunk: (code) => code.replace(/(?:\.\.\/)+workers\/(\w+)\.ts/g, './$1.js'),
};

const STAND_INS: Record<string, string | undefined> = {
  '#onnx-runtime': resolve('workers/packaged/onnx-runtime.ts'),
  '@mlc-ai/web-llm': resolve('workers/packaged/web-llm.ts'),
};

/** Keeps the model runtimes out of the worker that users' bundlers build. */
const runtimesAsFiles: Rolldown.Plugin = {
  name: 'runtimes-as-files',
  resolveId: { order: 'pre', filter: { id: /^[#@]/ }, handler: (id) => STAND_INS[id] },
  generateBundle() {
    for (const build of ['wasm', 'webgpu']) {
      const script = readFileSync(new URL(import.meta.resolve(`onnxruntime-web/${build}`)), 'utf8');
      // As .js, because many static hosts send .mjs with a type that browsers refuse. Its map stays behind.
      const source = script.replace(/^\/\/# sourceMappingURL=.*/m, '');
      this.emitFile({ type: 'asset', fileName: `onnx-${build}.js`, source });
    }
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
  },
  {
    ...browser,
    entry: { ...entry, element: 'src/ui/element/index.ts' },
    plugins: [shadowComponents(), builtWorkerUrl, { name: 'hoist-vars', renderChunk: hoistVars }],
    // Svelte and CodeMirror are bundled, so that they cannot clash with a user's own.
    deps: { onlyBundle: false },
    inputOptions: { resolve: { conditionNames: ['import', 'browser', 'production', 'default'] } },
    copy: ['src/ui/element/custom-elements.json'],
  },
  { ...browser, entry: { check: 'workers/check.ts' }, outputOptions: { codeSplitting: false } },
  {
    ...browser,
    entry: { inference: 'workers/inference.ts' },
    plugins: [runtimesAsFiles],
    // One file: Vite's default worker format cannot be split.
    outputOptions: { codeSplitting: false },
  },
]);
