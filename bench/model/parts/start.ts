import { execFile } from 'node:child_process';
import { openAsBlob } from 'node:fs';
import { promisify } from 'node:util';
import { blobFile } from '../../../src/hub/store/file-store.ts';
import { buildProgram } from '../../../src/model/architectures/index.ts';
import { openGguf } from '../../../src/model/weights/gguf/open-gguf.ts';
import { bundleForNode } from '../../bundle.ts';
import { median } from '../../speed/statistics.ts';
import { figure, printTable } from '../../speed/table.ts';
import type { Arena } from '../arena.ts';
import { judged, labelOf } from '../comparison.ts';
import { CONTENDERS, type ModelFile } from '../contender.ts';
import type { Start } from '../contenders/start-engine.ts';

const READY_LIMITS_S: Record<string, number> = { '360M': 2 };
const MEMORY_TARGET = { limit: 1.3 };

type Measured = Start & { bytes: number };

/** Each start is in a new process. Short of `--all`, the models after the first start once, in one type. */
export async function measureStart(arena: Arena, files: ModelFile[]): Promise<void> {
  const { all, contenders, rounds } = arena.options;
  const threads = Math.max(...arena.options.threads);
  const script = await bundleForNode('model/contenders/start-process.ts');
  const starters = {
    chromium: (file: ModelFile) => arena.chromium.startEngine({ model: arena.urlOf(file), threads }),
    async node({ path }: ModelFile): Promise<Measured> {
      const options = JSON.stringify({ model: path, threads });
      return JSON.parse((await promisify(execFile)(process.execPath, [script, options])).stdout);
    },
  };

  const rows: (string | number)[][] = [];
  for (const file of files) {
    const isThorough = all || file.model === files[0].model;
    if (!isThorough && file.type !== files[0].type) continue;
    console.error(`Starting ${labelOf(file)}`);
    for (const name of contenders.filter((name) => name === 'chromium' || name === 'node')) {
      // This one stores the model.
      if (name === 'chromium') await starters.chromium(file);
      const starts: Measured[] = [];
      while (starts.length < (isThorough ? rounds : 1)) starts.push(await starters[name](file));
      rows.push([labelOf(file), CONTENDERS[name], ...(await cellsOf(file, starts))]);
    }
    await arena.chromium.reset();
  }
  printTable(
    'Starting a stored model, and the resident memory that it has added after a short answer',
    ['File', 'Engine', 'Ready, s', 'File and cache, MB', 'Memory, MB'],
    rows,
  );
}

async function cellsOf(file: ModelFile, starts: Measured[]): Promise<(string | number)[]> {
  const seconds = median(starts.map(({ readyMs }) => readyMs)) / 1e3;
  const limit = READY_LIMITS_S[file.model];
  const verdict = limit ? ` ${seconds <= limit ? '≤' : 'OVER'} ${limit}` : '';
  const bytes = median(starts.map((start) => start.bytes));
  const needed = file.bytes + (await cacheBytes(file, starts[0].tokens));
  return [
    figure(seconds) + verdict,
    needed / 1e6,
    `${figure(bytes / 1e6)}; ${judged(bytes / needed, MEMORY_TARGET)}`,
  ];
}

/** Keys and values in 16 bits. */
async function cacheBytes({ path }: ModelFile, tokens: number): Promise<number> {
  const { body } = buildProgram(await openGguf([blobFile(await openAsBlob(path))]), tokens);
  const caches = new Set(body.flatMap((operation) => (operation.kind === 'attend' ? [operation.cache] : [])));
  return [...caches].reduce((sum, { heads, headSize }) => sum + 4 * heads * headSize * tokens, 0);
}
