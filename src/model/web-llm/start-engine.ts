import { MLCEngine, type LogitProcessor, type ModelRecord } from '@mlc-ai/web-llm';
import type { Runner } from '../runner.ts';
import type { SequenceLimits } from '../sequence.ts';
import { explainLoadFailure } from './load-failure.ts';
import { dropTokens } from './rollback.ts';

interface Settings extends SequenceLimits {
  signal?: AbortSignal;
}

/** Nothing interrupts a pass, so a larger one would keep an abort waiting. */
const LARGEST_BATCH = 64;

/** web-llm samples after every pass, and validates these, though we never use its token. */
const IDLE_SAMPLER = {
  temperature: 1,
  top_p: 1,
  repetition_penalty: 1,
  frequency_penalty: 0,
  presence_penalty: 0,
  // Here this sizes only the sampler's view of the logits. 4096 is one softmax chunk, the least that works.
  vocab_size: 4096,
};

/** Loads a model into web-llm, whose one public way to the logits is a processor that looks on. */
export async function startEngine(record: ModelRecord, settings: Settings): Promise<Runner> {
  const { logitCount } = settings;
  const giveUp = new AbortController();
  const seenLogits: Float32Array[] = [];
  const blankLogits = new Float32Array(logitCount);
  const onlooker: LogitProcessor = {
    // Must not throw: that would leak one of the runtime's memory scopes.
    processLogits(logits) {
      seenLogits.push(logits);
      // Its sampler throws when NaN leaves it no token, which would hide the cause.
      return logits.length === logitCount ? blankLogits : logits;
    },
    processSampledToken: () => undefined,
    resetState: () => undefined,
  };
  const engine = new MLCEngine({
    appConfig: { model_list: [record] },
    logitProcessorRegistry: new Map([[record.model_id, onlooker]]),
    // An unload misses the steps that have not begun.
    initProgressCallback: () => giveUp.signal.throwIfAborted(),
  });
  await load(engine, record, settings, giveUp);

  async function forward(tokens: readonly number[]): Promise<Float32Array> {
    seenLogits.length = 0;
    // A typed array would be taken for an image.
    await engine.forwardTokensAndSample([...tokens], tokens.length > 1);
    const logits = seenLogits.pop();
    if (logits?.length === logitCount) return logits;
    throw new Error(`web-llm gave ${logits?.length ?? 'no'} logits where ${logitCount} were due`);
  }

  let cachedLength = 0;
  return {
    batchSize: LARGEST_BATCH,
    async run({ tokens, position, logitRows }) {
      if (position === 0) await engine.resetChat();
      else if (position < cachedLength) dropTokens(engine, cachedLength - position);
      cachedLength = position + tokens.length;

      // web-llm gives the last token's logits alone, so each further row costs a pass.
      const firstCount = tokens.length - Math.max(0, logitRows - 1);
      const first = await forward(tokens.slice(0, firstCount));
      if (logitRows <= 1) return first.subarray(0, logitRows * logitCount);
      const rows = new Float32Array(logitRows * logitCount);
      rows.set(first);
      for (const [index, token] of tokens.slice(firstCount).entries())
        rows.set(await forward([token]), (index + 1) * logitCount);
      return rows;
    },
    dispose: () => engine.unload(),
  };
}

async function load(
  engine: MLCEngine,
  record: ModelRecord,
  { contextSize, signal }: Settings,
  giveUp: AbortController,
): Promise<void> {
  signal?.throwIfAborted();
  const unload = (): Promise<void> => engine.unload().catch(() => undefined);
  const loading = engine.reload(record.model_id, {
    ...IDLE_SAMPLER,
    context_window_size: contextSize,
    // It refuses a context window unless this is exactly -1, as in MLC's own configurations.
    sliding_window_size: -1,
    // Otherwise it may look for a tokenizer.model, which is not stored.
    tokenizer_files: ['tokenizer.json'],
  });
  const settled = new AbortController();
  // Some steps ignore an abort, so the caller does not wait for them.
  const aborted = new Promise<void>((resolve) => {
    signal?.addEventListener('abort', () => resolve(), { signal: settled.signal });
  });
  try {
    await Promise.race([loading, aborted]);
    signal?.throwIfAborted();
  } catch (error) {
    giveUp.abort();
    await unload();
    if (!signal?.aborted) throw explainLoadFailure(error, record);
    void loading.then(unload, unload);
    throw signal.reason;
  } finally {
    settled.abort();
  }
}
