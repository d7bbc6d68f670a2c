import { join } from 'node:path';
import { bundleForBrowser, bundleForNode } from '../bundle.ts';
import { PYTHON, TOKENIZER_FILE, XGRAMMAR_FILE } from './peers.ts';
import { runProcess } from './run-process.ts';
import { END_TOKEN, type Case, type Run } from './workload.ts';

const node = process.execPath;
const script = (name: string): string => join(import.meta.dirname, 'engines', name);

const COMMANDS = {
  Bridle: async () => [node, await bundleForNode('speed/engines/bridle-process.ts'), TOKENIZER_FILE],
  'Bridle, Chromium': async () => [
    node,
    // The driver, which is not timed, loads as this process did.
    ...process.execArgv,
    script('chromium-process.ts'),
    TOKENIZER_FILE,
    await bundleForBrowser('speed/engines/chromium-page.ts'),
  ],
  'Bridle, sampling': async () => [
    node,
    await bundleForNode('speed/engines/sampling-process.ts'),
    TOKENIZER_FILE,
  ],
  llguidance: () => [PYTHON, script('run_llguidance.py'), TOKENIZER_FILE, `${END_TOKEN}`],
  XGrammar: async () => [
    node,
    await bundleForNode('speed/engines/xgrammar-process.ts'),
    TOKENIZER_FILE,
    XGRAMMAR_FILE,
  ],
} satisfies Record<string, () => string[] | Promise<string[]>>;

export type EngineName = keyof typeof COMMANDS;
export type Runs = Map<EngineName, Run>;

export const runEngine = async (engine: EngineName, cases: Case[]): Promise<Run> =>
  runProcess(await COMMANDS[engine](), cases);

/** One after another, so that none slows the others. */
export async function runEach(engines: EngineName[], cases: Case[]): Promise<Runs> {
  const runs: Runs = new Map();
  for (const engine of engines) runs.set(engine, await runEngine(engine, cases));
  return runs;
}
