import { expose } from 'comlink';
import { workerForAnyOrigin } from '../src/engine/worker/any-origin.ts';
import { ChildWorkers } from '../src/engine/worker/child-workers.ts';
import { loadHost } from '../src/engine/host/open-host.ts';
import { WorkerApi } from '../src/engine/worker/worker-api.ts';

const threads = new ChildWorkers();
// The CPU's threads come from wherever this script did.
globalThis.Worker &&= threads.tracking(workerForAnyOrigin());

expose(new WorkerApi(loadHost, threads));
