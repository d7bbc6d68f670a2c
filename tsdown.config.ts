import { defineConfig, type Rolldown, type UserConfig } from 'tsdown';

const entry = { index: 'src/engine/index.ts', grammar: 'src/grammar/index.ts' };
const shared: UserConfig = { format: 'esm', target: 'es2023', fixedExtension: false };

/** Points the engine at the built worker, which lies beside it, where users' bundlers will find it. */
const builtWorkerUrl: Rolldown.Plugin = {
  name: 'built-worker-url',
  renderChunk: (code) => code.replace('../../workers/inference.ts', './inference.js'),
};

// The `#` imports are resolved here, so there is one build for each platform. Within each, the entries
// share their chunks, which keeps `GrammarError` one class.
export default defineConfig([
  {
    ...shared,
    entry: { ...entry, bridle: 'src/cli/bridle.ts' },
    platform: 'node',
    outDir: 'dist/lib/node',
    dts: true,
  },
  {
    ...shared,
    entry: { ...entry, inference: 'workers/inference.ts' },
    platform: 'browser',
    outDir: 'dist/lib/browser',
    dts: false,
    plugins: [builtWorkerUrl],
  },
]);
