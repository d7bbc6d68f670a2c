import { expose, type Endpoint } from 'comlink';
import { workerData } from 'node:worker_threads';
import type { Setup } from '../contender.ts';
import { openBridle } from './bridle.ts';

const { port, setup } = workerData as { port: Endpoint; setup: Setup };
expose(await openBridle(setup), port);
port.postMessage('ready');
