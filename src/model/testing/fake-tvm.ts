import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

const TVM_IMPORT = 'var libExports$2 = requireLib$2();';
const TOKENIZER_IMPORT = 'var libExports = requireLib();';
const EXPORTS = /^export \{.*\};$/m;
const POP = 'vm.builtin.kv_state_popn';
const PREFILL_CHUNK_SIZE = 4;

/** What the compiled library has been asked to do, and the logits that it will give. */
export const library = {
  cache: [],
  kernels: [],
  cacheSize: 0,
  openScopes: 0,
  isDisposed: false,
  logits: [],
  canPop: true,
};

/** The installed web-llm's own engine, over a stand-in for the GPU and the compiled library. */
export async function webLlmOverFakeTvm() {
  const source = await readFile(createRequire(import.meta.url).resolve('@mlc-ai/web-llm'), 'utf8');
  if (!source.includes(TVM_IMPORT)) throw new Error('web-llm has changed: find where it imports TVM');
  const body = source
    .replace(TVM_IMPORT, () => 'var libExports$2 = { ...requireLib$2(), ...fakeTvm };')
    // Its tokenizer, which Bridle does not use, starts only in a browser.
    .replace(TOKENIZER_IMPORT, 'var libExports = { Tokenizer: { fromJSON: () => ({ dispose() {} }) } };')
    .replace(EXPORTS, 'return { MLCEngine, modelVersion };');
  return new Function('fakeTvm', body)({ instantiate, detectGPUDevice, createPolyfillWASI() {} });
}

const disposable = (value = () => {}) => Object.assign(value, { dispose() {} });

function tensor(shape, contents = { values: [] }) {
  return disposable({
    shape,
    view: (viewShape) => tensor(viewShape, contents),
    toArray: () => Float32Array.from(contents.values),
    copyFrom(source) {
      const values = source.toArray?.() ?? source;
      if (values.length !== shape.reduce((a, b) => a * b)) throw new Error('The sizes differ');
      contents.values = [...values];
      return this;
    },
  });
}

const pass = (kernel) => (embeddings) => {
  library.kernels.push(kernel);
  library.cache.push(...embeddings.toArray());
  return { get: () => tensor([1, 1, library.logits.length]).copyFrom(library.logits) };
};

const FUNCTIONS = {
  _metadata: () => JSON.stringify({ params: [], prefill_chunk_size: PREFILL_CHUNK_SIZE }),
  embed: (tokens) => tokens,
  prefill: pass('prefill'),
  decode: pass('decode'),
  create_tir_paged_kv_cache: (_, [size]) => ((library.cacheSize = size), disposable()),
  softmax_with_temperature: (logits) => logits,
  argsort_probs: (probabilities) => ({ get: () => probabilities }),
  // With NaN, the real kernel writes no token.
  sample_with_top_p: (sorted) => [sorted.toArray().some(Number.isNaN) ? -1 : 0],
  'vm.builtin.kv_state_clear': () => (library.cache = []),
  [POP]: (_cache, _sequence, count) => library.cache.splice(-count.value),
};

const getFunction = (name) => (name.startsWith('batch_') ? undefined : disposable(FUNCTIONS[name]));

async function instantiate() {
  Object.assign(library, { cache: [], kernels: [], openScopes: 0, isDisposed: false });
  const same = (value) => value;
  return {
    beginScope: () => library.openScopes++,
    endScope: () => library.openScopes--,
    detachFromCurrentScope: same,
    attachToCurrentScope: same,
    makeShapeTuple: same,
    empty: (shape) => tensor(shape),
    uniform: (shape) => tensor(shape),
    webgpu: () => ({ sync: async () => {} }),
    createVirtualMachine: () => disposable({ getFunction, getInternalModule() {} }),
    getGlobalFunc(name) {
      if (name === POP && !library.canPop) throw new Error(`Cannot find global function ${name}`);
      return getFunction(name);
    },
    scalar: (value) => ({ value }),
    getParamsFromCacheByName: () => disposable(),
    dispose: () => (library.isDisposed = true),
    cpu() {},
    initWebGPU() {},
    registerInitProgressCallback() {},
    async fetchTensorCache() {},
    async asyncLoadWebGPUPipelines() {},
  };
}

async function detectGPUDevice() {
  return { adapterInfo: { description: 'Fake' }, device: { lost: new Promise(() => {}), limits: {} } };
}
