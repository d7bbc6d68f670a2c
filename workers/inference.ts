import { expose } from 'comlink';
import { workerForAnyOrigin } from '../src/engine/any-origin.ts';
import { loadHost } from '../src/host/load-host.ts';
import { WorkerApi } from '../src/host/worker-api.ts';

// The CPU's threads come from wherever this script did.
globalThis.Worker &&= workerForAnyOrigin();

expose(new WorkerApi(loadHost));
