import { EngineError } from '../request/engine-error.ts';
import { parseRequest } from '../request/parse/parse-request.ts';
import type { GenerateRequest } from '../request/request.ts';
import type { DecodeEvent } from '../request/result.ts';
import type { Host, ModelInfo, StreamListener } from './host/host.ts';
import { abortable } from '../async/abortable.ts';
import { fetchOf } from './engine-fetch.ts';
import type { Engine } from './engine.ts';
import type { GenerateResult, StreamEvent } from './results.ts';
import { OutputReader } from './values/output-reader.ts';

/** The caller's side of a host: validation, streams, aborts and disposal. */
export class HostClient implements Engine {
  readonly fetch: typeof fetch;
  readonly #host: Host;
  readonly #openRequests = new Set<AbortController>();
  #disposal: Promise<void> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.fetch = fetchOf(this, host);
  }

  get model(): ModelInfo {
    return this.#host.model;
  }

  async generate<Value = unknown, Input = Value>(
    request: GenerateRequest<Value, Input>,
  ): Promise<GenerateResult<Value>> {
    return this.#start(request, new AbortController(), () => {}).run as Promise<GenerateResult<Value>>;
  }

  // The host never waits for the reader, so a stream that is abandoned cannot hold up the queue.
  async *stream<Value = unknown, Input = Value>(
    request: GenerateRequest<Value, Input>,
  ): AsyncIterableIterator<StreamEvent<Value, Input>> {
    const controller = new AbortController();
    const unread: DecodeEvent[] = [];
    let wakeReader = (): void => {};
    let isRunning = true;

    const { run, reader } = this.#start(request, controller, (event) => {
      unread.push(event);
      wakeReader();
    });
    const settle = (): void => {
      isRunning = false;
      wakeReader();
    };
    run.then(settle, settle);

    try {
      while (isRunning || unread.length > 0) {
        const event = unread.shift();
        if (!event) {
          await new Promise<void>((resolve) => (wakeReader = resolve));
          continue;
        }
        const typed =
          event.type === 'done' ? { ...event, result: await run } : await reader.withPartial(event);
        // A slow reader that aborts gets nothing more, even if the model has already finished.
        request.signal?.throwIfAborted();
        controller.signal.throwIfAborted();
        yield typed as StreamEvent<Value, Input>;
        if (event.type === 'done') return;
      }
      await run;
    } finally {
      controller.abort();
    }
  }

  dispose(): Promise<void> {
    for (const controller of this.#openRequests) controller.abort(disposedError());
    return (this.#disposal ??= this.#host.dispose());
  }

  #start(
    input: unknown,
    controller: AbortController,
    onEvent: StreamListener,
  ): { run: Promise<GenerateResult>; reader: OutputReader } {
    if (this.#disposal) throw disposedError();
    const { request, signal, validate } = parseRequest(input);
    signal?.throwIfAborted();

    const forwardAbort = (): void => controller.abort(signal?.reason);
    signal?.addEventListener('abort', forwardAbort);
    this.#openRequests.add(controller);

    const reader = new OutputReader(request, validate);
    const work = this.#host
      .generate(request, controller.signal, onEvent)
      .then((result) => reader.withValue(result));
    // The caller is told at once; the host lets go when the forward pass in flight ends.
    const run = abortable(work, controller.signal).finally(() => {
      this.#openRequests.delete(controller);
      signal?.removeEventListener('abort', forwardAbort);
    });
    return { run, reader };
  }
}

function disposedError(): EngineError {
  return new EngineError('disposed', 'The engine has been disposed of. Create another with createEngine().');
}
