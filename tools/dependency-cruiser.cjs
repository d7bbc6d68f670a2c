// A folder of src/ imports only the folders before it.
const layers = [
  'grammar/ir/',
  'grammar/automata/',
  'grammar/frontends/',
  'grammar/writers/',
  'grammar/vocabulary/',
  'grammar/matcher/',
  'grammar/warm-up/',
  'grammar/[^/]+$',
  'grammar/explain/',
  'async/',
  'request/',
  'hub/',
  'model/',
  'generate/',
  'engine/',
  'http/',
  'ui/',
  'cli/',
];
const folders = (names) => `^src/(${names.join('|')})`;
const portable = folders(['grammar/', 'request/', 'generate/']);
const tests = '\\.test\\.ts$|/testing/';

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `${layer} imports upwards only`,
      severity: 'error',
      // `engine.fetch` is the one exception: it loads the routes, which are a client of the engine.
      from: { path: folders([layer]), pathNot: `${tests}|^src/engine/engine-client\\.ts$` },
      to: { path: folders(layers.slice(index + 1)) },
    })),
    {
      name: 'every-folder-is-a-layer',
      severity: 'error',
      from: { path: '^src/', pathNot: `${tests}|${folders(layers)}` },
      to: {},
    },
    {
      name: 'node-built-ins-stay-in-node-files',
      severity: 'error',
      from: { pathNot: `${tests}|^src/cli/|\\.node\\.ts$` },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'core-has-no-runtime-or-ui',
      severity: 'error',
      from: { path: portable, pathNot: tests },
      to: { path: 'node_modules/(@mlc-ai|svelte|@codemirror|comlink)' },
    },
    {
      name: 'source-imports-no-test-code',
      severity: 'error',
      from: { pathNot: tests },
      to: { path: `^src/.*(${tests})` },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'browser', 'default'],
    },
  },
};
