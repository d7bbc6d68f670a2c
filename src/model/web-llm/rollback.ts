import type { MLCEngine } from '@mlc-ai/web-llm';

/** The private parts of web-llm 0.2.86 that a rollback needs. */
interface Pipeline {
  kvStateKind: string;
  kvCache: unknown;
  filledKVCacheLength: number;
  tvm: {
    beginScope(): void;
    endScope(): void;
    getGlobalFunc(name: string): (...args: unknown[]) => void;
    scalar(value: number, type: string): unknown;
  };
}

const SEQUENCE_ID = 0;

/** Drops the last `count` tokens from the cache. Throws where the model or its library has no way to. */
export function dropTokens(engine: MLCEngine, count: number): void {
  const { loadedModelIdToPipeline } = engine as unknown as { loadedModelIdToPipeline: Map<string, Pipeline> };
  const [pipeline] = loadedModelIdToPipeline.values();
  if (pipeline.kvStateKind !== 'kv_cache') throw new Error('A recurrent state cannot be cut back');
  const { tvm } = pipeline;
  tvm.beginScope();
  try {
    const pop = tvm.getGlobalFunc('vm.builtin.kv_state_popn');
    pop(pipeline.kvCache, tvm.scalar(SEQUENCE_ID, 'int64'), tvm.scalar(count, 'int32'));
  } finally {
    tvm.endScope();
  }
  pipeline.filledKVCacheLength -= count;
}
