import { releaseProxy, type Remote } from 'comlink';
import { EngineError } from '../../request/engine-error.ts';
import { outcomeOf, type Outcome } from './outcome.ts';
import type { ChooseResult } from '../../request/choose.ts';
import type { ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { LoadOptions, LoadProgress } from '../../hub/load-options.ts';
import type { DeviceTestResult } from '../../model/device-test/run-device-test.ts';
import type { ModelInfo } from '../engine.ts';
import type { Host, HostResult, ModelText, StreamListener } from '../host/host.ts';
import type { ChildWorkers } from './child-workers.ts';
import { holdLifeLock } from './life-lock.ts';

type Listener<T> = (value: T) => void;

/** The model comes with the outcome, for a request may have moved it to the CPU. */
export interface RunReply<T> {
  outcome: Outcome<T>;
  model?: ModelInfo;
}

/** A host in terms that can cross Comlink: a method in place of a signal, and outcomes in place of errors. */
export class WorkerApi {
  readonly #loadHost: (options: LoadOptions) => Promise<Host>;
  readonly #threads: ChildWorkers;
  #request = new AbortController();
  #host: Host | undefined;

  constructor(loadHost: (options: LoadOptions) => Promise<Host>, threads: ChildWorkers) {
    this.#loadHost = loadHost;
    this.#threads = threads;
  }

  /** The reply shows that the worker's script has run, and names the lock by which its end can be seen. */
  greet(): Promise<string | undefined> {
    return holdLifeLock();
  }

  load(options: LoadOptions, onProgress: Listener<LoadProgress>): Promise<Outcome<ModelInfo>> {
    return withRemoteListener(onProgress, async (send) => {
      this.#host = await this.#loadHost({ ...options, onProgress: send });
      return this.#host.model;
    });
  }

  async generate(request: ParsedRequest, onEvent: StreamListener): Promise<RunReply<HostResult>> {
    const { signal } = (this.#request = new AbortController());
    const outcome = await withRemoteListener(onEvent, (send) =>
      this.#loadedHost().generate(request, signal, send),
    );
    return { outcome, model: this.#host?.model };
  }

  async choose(request: ParsedChooseRequest): Promise<RunReply<ChooseResult>> {
    const { signal } = (this.#request = new AbortController());
    const outcome = await outcomeOf(() => this.#loadedHost().choose(request, signal));
    return { outcome, model: this.#host?.model };
  }

  abort(): void {
    this.#request.abort();
  }

  /** The last call that a worker gets. */
  endThreads(): Promise<void> {
    return this.#threads.end();
  }

  ask(method: keyof ModelText, args: unknown[]): Promise<Outcome<unknown>> {
    return outcomeOf(() => {
      const host = this.#loadedHost();
      return Reflect.apply(host[method], host, args);
    });
  }

  testDevice(): Promise<Outcome<DeviceTestResult>> {
    return outcomeOf(async () =>
      (await import('../../model/device-test/run-device-test.ts')).runDeviceTest(),
    );
  }

  #loadedHost(): Host {
    if (!this.#host) throw new EngineError('worker_failed', 'The worker has no model.');
    return this.#host;
  }
}

/** A listener has a port of its own, so the reply waits for its last message rather than overtake it. */
async function withRemoteListener<Message, T>(
  listener: Listener<Message>,
  work: (send: Listener<Message>) => Promise<T>,
): Promise<Outcome<T>> {
  let lastDelivery: unknown;
  const outcome = await outcomeOf(() => work((message) => (lastDelivery = listener(message))));
  await lastDelivery;
  (listener as Remote<Listener<Message>>)[releaseProxy]();
  return outcome;
}
