import type { Diagnostic } from '../../grammar/index.ts';
import { sameConstraint, type Constraint } from '../constraint.ts';
import type { Checker } from './checker.ts';
import type { Checked } from './checks.ts';

/** Long enough to gather a burst of edits, and short enough to leave most of 100 ms to the check. */
const TYPING_PAUSE_MS = 15;

export interface Report extends Checked {
  constraint: Constraint;
}

/** Keeps a report on the text in the editor. A result for text that has since changed is dropped. */
export class LiveCheck {
  report: Report | undefined = $state.raw();
  readonly checker: Checker;
  #latest: Constraint | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #checking = false;

  constructor(checker: Checker) {
    this.checker = checker;
  }

  edited(constraint: Constraint): void {
    this.#latest = constraint;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#catchUp(), TYPING_PAUSE_MS);
  }

  /** Checks without waiting for a pause in typing. */
  async checkNow(constraint: Constraint): Promise<Diagnostic[]> {
    const checked = await this.checker.check(constraint);
    this.show({ constraint, ...checked });
    return checked.diagnostics;
  }

  show(report: Report): void {
    if (this.#latest && sameConstraint(report.constraint, this.#latest)) this.report = report;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#latest = undefined;
  }

  // One check at a time, so that edits made during a slow one do not pile up behind it.
  async #catchUp(): Promise<void> {
    if (this.#checking) return;
    this.#checking = true;
    let checked: Constraint | undefined;
    while (this.#latest && this.#latest !== checked) {
      checked = this.#latest;
      await this.checkNow(checked);
    }
    this.#checking = false;
  }
}
