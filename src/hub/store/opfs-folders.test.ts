import { expect, it, onTestFinished, vi } from 'vitest';
import { findFolder } from './opfs-folders.ts';

it('asks again for a folder that was missing, and only after a while for one that was found', async () => {
  const [present, asked] = [new Set(['a']), [] as string[]];
  const folder = {
    async getDirectoryHandle(name: string) {
      asked.push(name);
      if (!present.has(name)) throw new DOMException(name, 'NotFoundError');
      return folder;
    },
  };
  vi.useFakeTimers().stubGlobal('navigator', { storage: { getDirectory: async () => folder } });
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());

  await expect(findFolder(['a', 'b'])).rejects.toMatchObject({ name: 'NotFoundError' });
  present.add('b');
  await findFolder(['a', 'b']);
  await findFolder(['a', 'b']);
  expect(asked).toEqual(['a', 'b', 'b']);

  present.clear();
  vi.runAllTimers();
  await expect(findFolder(['a', 'b'])).rejects.toMatchObject({ name: 'NotFoundError' });
});
