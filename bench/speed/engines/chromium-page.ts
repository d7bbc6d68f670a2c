import { replay } from '../replay.ts';
import type { Case, Progress } from '../workload.ts';
import { bridle } from './bridle.ts';

/** Exposed by chromium-process.ts. Text crosses to it much faster than objects do. */
declare function report(progressJson: string): Promise<void>;

export async function run(): Promise<void> {
  if (!crossOriginIsolated) throw new Error('The page is not isolated, so its clock is too coarse.');
  const tokenizerText = await (await fetch('/tokenizer.json')).text();
  const cases = (await (await fetch('/cases.json')).json()) as Case[];
  await replay(bridle, tokenizerText, cases, (progress: Progress) => report(JSON.stringify(progress)));
}
