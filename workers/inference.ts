import { expose } from 'comlink';
import { loadHost } from '../src/host/load-host.ts';
import { WorkerApi } from '../src/host/worker-api.ts';

expose(new WorkerApi(loadHost));
