import { ChatFormat } from '../chat/chat-format.ts';
import type { Message } from '../chat/message.ts';
import { showSchema } from '../chat/show-schema.ts';
import type { Backend } from '../generate/backend.ts';
import { Context } from '../generate/context.ts';
import { decode } from '../generate/decode.ts';
import { JobFactory } from '../generate/job-factory.ts';
import type { ParsedRequest } from '../generate/request.ts';
import type { LoadedModel } from '../models/loaded-model.ts';
import type { Host, HostResult, ModelInfo, StreamListener } from './host.ts';
import { LastGrammar } from './last-grammar.ts';

/** A pass cannot be interrupted, and on a CPU a longer one would keep an abort waiting for seconds. */
const MAX_CPU_BATCH_SIZE = 64;

/** A loaded model in this thread, and its queue of requests. */
export class ModelHost implements Host {
  readonly model: ModelInfo;
  readonly #backend: Backend;
  readonly #context: Context;
  readonly #jobs: JobFactory;
  readonly #lastGrammar = new LastGrammar();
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

  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<HostResult> {
    return this.#enqueue(async () => {
      signal.throwIfAborted();
      const { constraint } = request;
      const grammar = constraint && this.#lastGrammar.for(constraint);
      const job = this.#jobs.create({ ...request, messages: messagesOf(request) }, grammar);
      const completion = await decode(job, this.#context, signal, onEvent);
      return {
        ...completion,
        warnings: structuredClone(
          grammar?.diagnostics.filter(({ severity }) => severity === 'warning') ?? [],
        ),
        // That a cut-off text parses is not enough: YAML does with required keys missing.
        hasValue:
          constraint?.kind === 'schema' &&
          (completion.finishReason === 'stop' || job.constraint.isSentence(completion.text)),
      };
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

function messagesOf({ messages, constraint, showSchema: isShown }: ParsedRequest): Message[] {
  if (constraint?.kind !== 'schema' || !isShown) return messages;
  return showSchema(messages, constraint.source, constraint.options.as ?? 'json');
}
