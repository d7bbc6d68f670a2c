import { expose } from 'comlink';
import { workerForAnyOrigin } from '../src/engine/worker/any-origin.ts';
import { loadHost } from '../src/engine/host/open-host.ts';
import { WorkerApi } from '../src/engine/worker/worker-api.ts';

// The CPU's threads come from wherever this script did.
globalThis.Worker &&= workerForAnyOrigin();

expose(new WorkerApi(loadHost));
