import type { BatchPlan } from '../../engine/batch/plan.ts';
import { checkOnEngine } from '../../engine/batch/run-batch.ts';
import type { Answerer } from '../../engine/batch/run-row.ts';
import type { Engine } from '../../engine/index.ts';
import type { Terminal } from '../command/terminal.ts';
import { openEngine } from '../run/open-engine.ts';
import type { ModelOptions } from '../run/options.ts';
import { identityOfModel } from './fingerprint.ts';

/** What answers a run's rows. It can say which model it is without loading that. */
export interface AnswerSource {
  identity: unknown;
  open(): Promise<Answerer>;
  close(): Promise<void>;
}

export async function localSource(
  model: string,
  options: ModelOptions,
  plan: BatchPlan,
  terminal: Terminal,
): Promise<AnswerSource> {
  let engine: Engine | undefined;
  return {
    identity: [await identityOfModel(model), options.weights],
    async open() {
      engine = await openEngine(model, options, terminal);
      await checkOnEngine(engine, plan);
      return engine;
    },
    close: async () => engine?.dispose(),
  };
}
