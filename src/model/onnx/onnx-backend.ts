import type { InferenceSession, Tensor } from 'onnxruntime-web';
import type { Backend } from '../backend.ts';
import type { Architecture } from './architecture.ts';
import type { Checkpoint } from './checkpoint.ts';
import { buildDecoderGraph, cacheSlots, EMBEDDING } from './decoder-graph.ts';
import type { Placement } from './placement.ts';
import type { OnnxRuntime } from './runtime.ts';

type Settings = Placement & { contextSize: number };

export async function createOnnxBackend(
  ort: OnnxRuntime,
  model: Architecture,
  checkpoint: Checkpoint,
  settings: Settings,
): Promise<Backend> {
  const { vocabularySize, hiddenSize, keyValueHeadCount, headSize } = model;
  const embeddingOf = await checkpoint.rowReader(`${EMBEDDING}.weight`, vocabularySize, hiddenSize);
  const session = await createSession(ort, model, checkpoint, settings);
  const slots = cacheSlots(model);
  const emptySlot = new ort.Tensor('float32', [], [1, keyValueHeadCount, 0, headSize]);
  let cache: Tensor[] = [];
  let cachedTokens = 0;

  function replaceCache(tensors: Tensor[]): void {
    for (const tensor of cache) tensor.dispose();
    cache = tensors;
  }

  // Attention ignores whatever the tensors hold past the length that it is given.
  function truncate(length: number): void {
    cachedTokens = length;
    if (length === 0) replaceCache([]);
  }

  async function run(tokens: readonly number[]): Promise<Float32Array> {
    const embeddings = new Float32Array(tokens.length * hiddenSize);
    tokens.forEach((token, index) => embeddings.set(embeddingOf(token), index * hiddenSize));
    const totalLength = cachedTokens + tokens.length;
    const outputs = await session.run({
      embeddings: new ort.Tensor('float32', embeddings, [1, tokens.length, hiddenSize]),
      lastPosition: new ort.Tensor('int32', [totalLength - 1], [1]),
      totalLength: new ort.Tensor('int32', [totalLength], []),
      ...Object.fromEntries(slots.map(({ past }, slot) => [past, cache[slot] ?? emptySlot])),
    });
    replaceCache(slots.map(({ present }) => outputs[present]));
    cachedTokens = totalLength;
    return outputs.logits.data as Float32Array;
  }

  return {
    logitCount: vocabularySize,
    contextSize: settings.contextSize,
    async forward(tokens) {
      // After a rollback, attention takes a batch that ends within the old tensors or starts at their end.
      const room = (cache[0]?.dims[2] ?? 0) - cachedTokens;
      if (room === 0 || tokens.length <= room) return run(tokens);
      await run(tokens.slice(0, room));
      return run(tokens.slice(room));
    },
    truncate,
    reset: async () => truncate(0),
    async dispose() {
      truncate(0);
      await session.release();
    },
  };
}

/** A function of its own, so that no closure keeps the graph's copy of the weights alive. */
async function createSession(
  ort: OnnxRuntime,
  model: Architecture,
  checkpoint: Checkpoint,
  settings: Settings,
): Promise<InferenceSession> {
  const graph = await buildDecoderGraph(model, checkpoint, settings);
  const cacheOnGpu = cacheSlots(model).map(({ present }) => [present, 'gpu-buffer'] as const);
  return ort.InferenceSession.create(graph.model, {
    executionProviders: [settings.device === 'native' ? 'cpu' : settings.device],
    externalData: graph.externalData,
    logSeverityLevel: 3,
    ...(settings.device === 'webgpu' && { preferredOutputLocation: Object.fromEntries(cacheOnGpu) }),
  });
}
