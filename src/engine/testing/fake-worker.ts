import { expose } from 'comlink';
import { vi } from 'vitest';
import { ChildWorkers } from '../worker/child-workers.ts';
import { WorkerApi } from '../worker/worker-api.ts';

/** A port that stands in for a worker. With no `loadHost`, nothing answers on the other side. */
export function fakeWorker(
  loadHost?: ConstructorParameters<typeof WorkerApi>[0],
  threads = new ChildWorkers(),
) {
  const { port1, port2 } = new MessageChannel();
  if (loadHost) expose(new WorkerApi(loadHost, threads), port2);
  return Object.assign(port1, { terminate: vi.fn(() => port1.close()) });
}
