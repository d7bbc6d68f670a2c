import { ChatFormat } from '../chat/chat-format.ts';
import type { Backend } from '../generate/backend.ts';
import { Context } from '../generate/context.ts';
import { decode } from '../generate/decode.ts';
import { JobFactory } from '../generate/job-factory.ts';
import type { ParsedRequest } from '../generate/request.ts';
import type { GenerateResult } from '../generate/result.ts';
import type { LoadedModel } from '../models/loaded-model.ts';
import type { Host, ModelInfo, StreamListener } from './host.ts';

/** A pass cannot be interrupted, and on a CPU a longer one would keep an abort waiting for seconds. */
const MAX_CPU_BATCH_SIZE = 64;

/** A loaded model in this thread, and its queue of requests. */
export class ModelHost implements Host {
  readonly model: ModelInfo;
  readonly #backend: Backend;
  readonly #context: Context;
  readonly #jobs: JobFactory;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(loaded: LoadedModel) {
    const { id, runtime, device, backend, batchSize } = loaded;
    this.model = { id, runtime, device, contextSize: backend.contextSize };
    this.#backend = backend;
    this.#context = new Context(
      backend,
      device === 'wasm' ? Math.min(batchSize, MAX_CPU_BATCH_SIZE) : batchSize,
    );
    this.#jobs = new JobFactory(new ChatFormat(loaded, backend.logitCount), backend.contextSize);
  }

  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<GenerateResult> {
    return this.#enqueue(() => {
      signal.throwIfAborted();
      return decode(this.#jobs.create(request), this.#context, signal, onEvent);
    });
  }

  dispose(): Promise<void> {
    return this.#enqueue(() => this.#backend.dispose());
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#queue.then(work);
    // A failure belongs to its own caller, not to the next in line.
    this.#queue = turn.catch(() => {});
    return turn;
  }
}
