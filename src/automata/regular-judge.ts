import { codePointsOf } from '../ir/char-set.ts';
import type { Expression } from '../ir/expression.ts';
import { regularTerm } from './compile.ts';
import { afterChar } from './derivatives.ts';
import { isLive } from './liveness.ts';
import { TermPool } from './term-pool.ts';

/** Answers a front end's questions about regular expressions. All its answers share one work limit. */
export class RegularJudge {
  readonly #pool = new TermPool();

  renewWork(): void {
    this.#pool.meter.startOperation();
  }

  isEmpty(expression: Expression): boolean {
    return !isLive(this.#pool, regularTerm(this.#pool, expression));
  }

  matches(expression: Expression, text: string): boolean {
    const start = regularTerm(this.#pool, expression);
    return codePointsOf(text).reduce((term, char) => afterChar(this.#pool, term, char), start).nullable;
  }
}
