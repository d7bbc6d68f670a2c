import { abortable } from '../async/abortable.ts';
import { Queue } from '../async/queue.ts';
import type { ChooseRequest, ChooseResult } from '../request/choose.ts';
import { EngineError } from '../request/engine-error.ts';
import { parseChooseRequest } from '../request/parse/parse-choose.ts';
import { parseRequest } from '../request/parse/parse-request.ts';
import { parseTokenIds, parseTokenizeCall, type TokenizeOptions } from '../request/parse/parse-tokenize.ts';
import type { GenerateRequest } from '../request/request.ts';
import type { DecodeEvent } from '../request/result.ts';
import type { Detokenized, Engine, ModelInfo, ModelProperties } from './engine.ts';
import type { Host, StreamListener } from './host/host.ts';
import { Recovery, type OpenHost } from './recovery.ts';
import type { GenerateResult, StreamEvent } from './results.ts';
import { OutputReader } from './values/output-reader.ts';

/** The caller's side of a model. Requests are validated and wait their turn here, and not in a worker that may die. */
export class EngineClient implements Engine {
  readonly #recovery: Recovery;
  readonly #openRequests = new Set<AbortController>();
  readonly #queue = new Queue();
  #handleRoute: typeof fetch | undefined;
  #disposal: Promise<void> | undefined;

  constructor(host: Host, reopen: OpenHost) {
    this.#recovery = new Recovery(host, reopen);
  }

  get model(): ModelInfo {
    return this.#recovery.model;
  }

  /** The routes are loaded at the first call, so a page that makes none does not pay for them. */
  readonly fetch: typeof fetch = async (input, init) => {
    this.#handleRoute ??= (await import('../http/index.ts')).createFetchHandler(this);
    return this.#handleRoute(input, init);
  };

  async applyTemplate(input: GenerateRequest): Promise<string> {
    const { request } = parseRequest(input);
    return this.#recovery.withHost((host) => host.applyTemplate(request));
  }

  async tokenize(text: string, options: TokenizeOptions = {}): Promise<number[]> {
    const checked = parseTokenizeCall(text, options);
    return this.#recovery.withHost((host) => host.tokenize(text, checked));
  }

  async detokenize(tokens: readonly number[]): Promise<Detokenized> {
    const checked = parseTokenIds(tokens);
    return this.#recovery.withHost((host) => host.detokenize(checked));
  }

  properties(): Promise<ModelProperties> {
    return this.#recovery.withHost((host) => host.properties());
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

  async choose<Label extends string>(input: ChooseRequest<Label>): Promise<ChooseResult<Label>> {
    if (this.#disposal) throw disposedError();
    const { request, signal } = parseChooseRequest(input);
    const controller = new AbortController();
    return this.#inTurn(
      controller,
      signal,
      (host) => host.choose(request, controller.signal),
      (result) => result as ChooseResult<Label>,
    );
  }

  dispose(): Promise<void> {
    for (const controller of this.#openRequests) controller.abort(disposedError());
    return (this.#disposal ??= this.#recovery.dispose(disposedError()));
  }

  #start(
    input: unknown,
    controller: AbortController,
    onEvent: StreamListener,
  ): { run: Promise<GenerateResult>; reader: OutputReader } {
    if (this.#disposal) throw disposedError();
    const { request, signal, validate } = parseRequest(input);
    const reader = new OutputReader(request, validate);
    const run = this.#inTurn(
      controller,
      signal,
      (host) => host.generate(request, controller.signal, onEvent),
      (result) => reader.withValue(result),
    );
    return { run, reader };
  }

  /** `controller` ends the request, and follows the caller's `signal`. The next request need not wait for `finish`. */
  #inTurn<Raw, Result>(
    controller: AbortController,
    signal: AbortSignal | undefined,
    work: (host: Host) => Promise<Raw>,
    finish: (raw: Raw) => Result | Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const forwardAbort = (): void => controller.abort(signal?.reason);
    signal?.addEventListener('abort', forwardAbort);
    this.#openRequests.add(controller);

    const turn = this.#queue.add(() => {
      controller.signal.throwIfAborted();
      return this.#recovery.withHost(work);
    });
    // The caller is told at once; the host lets go when the forward pass in flight ends.
    return abortable(turn.then(finish), controller.signal).finally(() => {
      this.#openRequests.delete(controller);
      signal?.removeEventListener('abort', forwardAbort);
    });
  }
}

function disposedError(): EngineError {
  return new EngineError('disposed', 'The engine has been disposed of. Create another with createEngine().');
}
