import type { RunSpec } from './run-spec.ts';
import { EMPTY_REPLY, type Reply } from './reply.ts';
import type { RunState } from './run-state.ts';

/** One attempt at a job, and what has come of it. */
export class Attempt {
  readonly job: RunSpec;
  state: RunState = $state.raw({ phase: 'checking' });
  reply: Reply = $state.raw(EMPTY_REPLY);
  /** The model that was asked. Token ids mean nothing to another. */
  model: string | undefined = $state();
  /** In a conversation, what the user has typed in answer. It outlasts a look at another view or branch. */
  answers: string[] = $state([]);

  constructor(job: RunSpec) {
    this.job = job;
  }
}
