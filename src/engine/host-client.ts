import { EngineError } from '../errors/engine-error.ts';
import { parseRequest } from '../generate/parse-request.ts';
import type { GenerateRequest } from '../generate/request.ts';
import type { GenerateResult, StreamEvent } from '../generate/result.ts';
import type { Host, ModelInfo, StreamListener } from '../host/host.ts';
import { abortable } from './abortable.ts';
import type { Engine } from './engine.ts';

/** The caller's side of a host: validation, streams, aborts and disposal. */
export class HostClient implements Engine {
  readonly model: ModelInfo;
  readonly #host: Host;
  readonly #openRequests = new Set<AbortController>();
  #disposal: Promise<void> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.model = host.model;
  }

  generate(request: GenerateRequest): Promise<GenerateResult> {
    return this.#run(request, new AbortController(), () => {});
  }

  // The host never waits for the reader, so a stream that is abandoned cannot hold up the queue.
  async *stream(request: GenerateRequest): AsyncIterableIterator<StreamEvent> {
    const controller = new AbortController();
    const unread: StreamEvent[] = [];
    let wakeReader = (): void => {};
    let isRunning = true;

    const run = this.#run(request, controller, (event) => {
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
        // A slow reader that aborts gets nothing more, even if the model has already finished.
        request.signal?.throwIfAborted();
        controller.signal.throwIfAborted();
        yield event;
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

  async #run(input: unknown, controller: AbortController, onEvent: StreamListener): Promise<GenerateResult> {
    if (this.#disposal) throw disposedError();
    const { request, signal } = parseRequest(input);
    signal?.throwIfAborted();

    const forwardAbort = (): void => controller.abort(signal?.reason);
    signal?.addEventListener('abort', forwardAbort);
    this.#openRequests.add(controller);
    try {
      // The caller is told at once; the host lets go when the forward pass in flight ends.
      return await abortable(this.#host.generate(request, controller.signal, onEvent), controller.signal);
    } finally {
      this.#openRequests.delete(controller);
      signal?.removeEventListener('abort', forwardAbort);
    }
  }
}

function disposedError(): EngineError {
  return new EngineError('disposed', 'The engine has been disposed of. Create another with createEngine().');
}
