import type { Diagnostic } from '../../grammar/index.ts';
import { sameConstraint, type Constraint } from '../constraint.ts';
import type { Checker } from './checker.ts';
import type { Checked } from './checks.ts';

export interface Report extends Checked {
  constraint: Constraint;
}

/** Keeps a report on the text in the editor. A result for text that has since changed is dropped. */
export class LiveCheck {
  report: Report | undefined = $state.raw();
  readonly checker: Checker;
  #latest: Constraint | undefined;
  #checking = false;

  constructor(checker: Checker) {
    this.checker = checker;
  }

  edited(constraint: Constraint): void {
    this.#latest = constraint;
    void this.#catchUp();
  }

  /** For a caller that needs the faults of this very text. */
  async checkNow(constraint: Constraint): Promise<Diagnostic[]> {
    const checked = await this.checker.check(constraint);
    this.show({ constraint, ...checked });
    return checked.diagnostics;
  }

  show(report: Report): void {
    if (this.#latest && sameConstraint(report.constraint, this.#latest)) this.report = report;
  }

  dispose(): void {
    this.#latest = undefined;
  }

  // One check at a time, so that edits made during a slow one do not pile up. That leaves no need for a pause.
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
