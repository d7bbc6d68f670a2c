import type { RunSpec } from './run-spec.ts';
import { EMPTY_REPLY, type Reply } from './reply.ts';
import type { RunState } from './run-state.ts';

/** One attempt at a job, and what has come of it. */
export class Attempt {
  readonly job: RunSpec;
  /** In a conversation, the reply that the last of the job's turns answered. */
  readonly previous: Attempt | undefined;
  state: RunState = $state.raw({ phase: 'checking' });
  reply: Reply = $state.raw(EMPTY_REPLY);
  /** The model that was asked. Token ids mean nothing to another. */
  model: string | undefined = $state();
  /** In a conversation, what the user has typed in answer. It outlasts a look at another view or branch. */
  answers: string[] = $state([]);

  constructor(job: RunSpec, previous?: Attempt) {
    this.job = job;
    this.previous = previous;
  }

  get hasDraft(): boolean {
    return this.answers.some(Boolean);
  }

  /** Whether it holds something that the user typed, which running again would not bring back. */
  get holdsWork(): boolean {
    return this.job.history.length > 0 || this.hasDraft;
  }
}
