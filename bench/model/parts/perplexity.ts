import { printTable } from '../../speed/table.ts';
import type { Arena } from '../arena.ts';
import { labelOf } from '../comparison.ts';
import { CONTENDERS, isOurs, type ModelFile } from '../contender.ts';

/** Both engines round their products' inputs. Over a few hundred tokens, that alone moves the ratio by 1%. */
const TOKENS = 2000;
const LIMIT_PERCENT = 1;

/** llama.cpp is the judge on either device. Short of `--all`, one build of Bridle stands for the others. */
export async function measurePerplexity(arena: Arena, files: ModelFile[]): Promise<void> {
  const { all, contenders, threads } = arena.options;
  const ours = contenders.filter(isOurs).slice(0, all ? undefined : 1);
  const rows: string[][] = [];
  for (const file of files) {
    console.error(`Scoring ${labelOf(file)}`);
    const tokens = await arena.prose(file, TOKENS + 1);
    const setup = { file, threads: Math.max(...threads), contextSize: TOKENS + 64 };
    const [judge, ...own] = await arena.withField(['llama.cpp', ...ours], setup, async (field) => {
      const perplexities: number[] = [];
      for (const contender of field.values()) perplexities.push(Math.exp(await contender.surprise(tokens)));
      return perplexities;
    });
    rows.push([labelOf(file), judge.toFixed(2), ...own.map((perplexity) => beside(perplexity, judge))]);
  }
  const header = ['File', CONTENDERS['llama.cpp'], ...ours.map((name) => CONTENDERS[name])];
  printTable(`Perplexity, on ${TOKENS} tokens of this manual`, header, rows);
}

function beside(perplexity: number, judge: number): string {
  const percent = 100 * (perplexity / judge - 1);
  const verdict = Math.abs(percent) <= LIMIT_PERCENT ? 'within' : 'OVER';
  return `${perplexity.toFixed(2)}; ${percent > 0 ? '+' : ''}${percent.toFixed(2)}% ${verdict} ${LIMIT_PERCENT}%`;
}
