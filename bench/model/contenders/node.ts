import { wrap, type Endpoint } from 'comlink';
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Contender, Setup } from '../contender.ts';

/** Bridle in a thread of its own, whose end frees the model at once. If the thread fails, so does the process. */
export async function openInThread(script: string, setup: Setup): Promise<Contender> {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(script, {
    workerData: { port: port2, setup },
    transferList: [port2],
    execArgv: [],
  });
  await once(port1, 'message');
  const remote = wrap<Contender>(port1 as unknown as Endpoint);
  return {
    take: (turn) => remote.take(turn),
    surprise: (tokens) => remote.surprise(tokens),
    async close() {
      await remote.close();
      await worker.terminate();
    },
  };
}
