import type { CDPSession, Page, Worker } from '@playwright/test';

/** Bytes, after a full garbage collection. */
export interface Memory {
  pageHeap: number;
  workerHeap: number;
  workerWasm: number;
}

type Send = CDPSession['send'];

/** Call it before the worker starts its runtime, whose wasm memory can be found only as it is made. */
export async function openMemoryMeter(page: Page, worker: Worker): Promise<() => Promise<Memory>> {
  const memories = await worker.evaluateHandle(collectWasmMemories);
  const session = await page.context().newCDPSession(page);
  const toPage: Send = (...args) => session.send(...args);
  const toWorker = await attach(session, worker.url());
  return async () => ({
    pageHeap: await heapBytes(toPage),
    workerHeap: await heapBytes(toWorker),
    workerWasm: await memories.evaluate((all) =>
      all.map(({ buffer }) => buffer.byteLength).reduce((a, b) => a + b),
    ),
  });
}

/** Runs in the worker. */
function collectWasmMemories(): WebAssembly.Memory[] {
  const memories: WebAssembly.Memory[] = [];
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Native, [descriptor]: [WebAssembly.MemoryDescriptor]) {
      return memories[memories.push(new Native(descriptor)) - 1];
    },
  });
  return memories;
}

/** JavaScript objects, the contents of typed arrays, and the browser's own objects such as message ports. */
async function heapBytes(send: Send): Promise<number> {
  await send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await send('Runtime.getHeapUsage');
  return usedSize + backingStorageSize + embedderHeapUsedSize;
}

/** Playwright opens no session on a worker, so its messages go through the page's. */
async function attach(session: CDPSession, url: string): Promise<Send> {
  const { targetInfos } = await session.send('Target.getTargets');
  const targetId = targetInfos.find((target) => target.url === url)?.targetId ?? '';
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const waiting = new Map<number, (result: never) => void>();
  session.on('Target.receivedMessageFromTarget', ({ message }) => {
    const { id, result } = JSON.parse(message) as { id: number; result: never };
    waiting.get(id)?.(result);
  });
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, resolve);
      const message = JSON.stringify({ id, method, params });
      session.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
    });
}
