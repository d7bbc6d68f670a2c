import type { Reporter, Suite } from '@playwright/test/reporter';

/** Ends the run with one plain line, for logs and scripts. */
export default class SummaryReporter implements Reporter {
  #suite: Suite | undefined;

  onBegin(_config: unknown, suite: Suite) {
    this.#suite = suite;
  }

  onEnd() {
    const outcomes = this.#suite?.allTests().map((test) => test.outcome()) ?? [];
    const count = (...kinds: string[]) => outcomes.filter((outcome) => kinds.includes(outcome)).length;
    const skipped = count('skipped') > 0 ? `, ${count('skipped')} not run` : '';
    console.log(`${count('expected')} passed, ${count('unexpected', 'flaky')} failed${skipped}`);
  }
}
