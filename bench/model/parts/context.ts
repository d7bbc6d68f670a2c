import { median } from '../../speed/statistics.ts';
import { interleave, type Arena } from '../arena.ts';
import { labelOf, printComparison, type Row } from '../comparison.ts';
import type { ModelFile } from '../contender.ts';

const CONTEXT_TOKENS = 2000;
const TARGET = { limit: 1.4, aim: 1 };

/**
 * Reading the context takes minutes, so short of `--all` this runs one build of Bridle on the first type, where attention
 * weighs most, and only the first model on every number of threads.
 */
export async function measureContext(arena: Arena, files: ModelFile[]): Promise<void> {
  const { all, onGpu, contenders, rounds, writtenTokens, threads: counts } = arena.options;
  const isBrief = !all && !onGpu;
  const ours = contenders.find((name) => name !== 'llama.cpp');
  const names = contenders.filter(
    (name) => !isBrief || name === 'llama.cpp' || (name === ours && name !== 'wllama'),
  );
  const rows: Row[] = [];
  for (const file of files.filter(({ type }) => all || type === files[0].type)) {
    const tokens = await arena.prose(file, CONTEXT_TOKENS + writtenTokens);
    for (const threads of isBrief && file !== files[0] ? counts.slice(-1) : counts) {
      console.error(`Filling the context of ${labelOf(file)}, threads: ${threads}`);
      const times = await arena.withField(
        names,
        { file, threads, contextSize: tokens.length + 64 },
        async (field) => {
          const written = tokens.slice(CONTEXT_TOKENS);
          await interleave(field, { position: 0, prompt: tokens.slice(0, CONTEXT_TOKENS), written }, 1);
          return interleave(field, { position: CONTEXT_TOKENS, prompt: [], written }, rounds);
        },
      );
      const turns = new Map(
        [...times].map(([name, taken]) => [name, taken.map(({ writeMs }) => median(writeMs))]),
      );
      rows.push({ file, threads, turns });
    }
  }
  printComparison(`Writing after ${CONTEXT_TOKENS} tokens: ms a token`, rows, onGpu, (name) =>
    onGpu || name === 'plain' ? undefined : TARGET,
  );
}
