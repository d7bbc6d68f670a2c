import { expect, it, vi } from 'vitest';
import { loadModel } from '../load/load-model.ts';
import { testModelGguf } from '../weights/testing/test-model-gguf.ts';
import { BankMemory } from './bank-memory.ts';

it("frees a model's memory when it is disposed of, though the model is still referred to", async () => {
  const { sequence } = await loadModel({ model: await testModelGguf('Q8_0'), threads: 2 });
  const growCache = vi.spyOn(BankMemory.prototype, 'growCache');
  await sequence.append([1]);
  const memory = new WeakRef(growCache.mock.contexts[0].memory);
  growCache.mockRestore();

  await sequence.dispose();
  expect(memory.deref()).toBeUndefined();
});
