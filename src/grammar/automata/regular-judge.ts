import { ANY_TEXT } from '../ir/build.ts';
import { codePointsOf } from '../ir/char-set.ts';
import type { Expression, Literal } from '../ir/expression.ts';
import { regularTerm } from './compile.ts';
import { afterChar, edgesOf } from './terms/derivatives.ts';
import { isLive } from './terms/liveness.ts';
import { TermPool } from './terms/term-pool.ts';

function listedTexts(expression: Expression): readonly Literal[] | undefined {
  const options = expression.kind === 'choice' ? expression.items : [expression];
  return options.every((option) => option.kind === 'literal') ? options : undefined;
}

/** Answers a front end's questions about regular expressions. All its answers share one work limit. */
export class RegularJudge {
  #lazyPool: TermPool | undefined;

  /** Most schemas ask nothing that takes an automaton. */
  get #pool(): TermPool {
    return (this.#lazyPool ??= new TermPool());
  }

  /** Frees the automata. Later questions build their own. */
  forget(): void {
    this.#lazyPool = undefined;
  }

  /** For `Shortest`. It holds on to nothing but this judge. */
  readonly measure = (expression: Expression): number =>
    this.isEmpty(expression) ? Infinity : Number(!this.matches(expression, ''));

  renewWork(): void {
    this.#lazyPool?.meter.startOperation();
  }

  isEmpty(expression: Expression): boolean {
    if (expression.kind === 'complement' && listedTexts(expression.item)) return false;
    return !isLive(this.#pool, regularTerm(this.#pool, expression));
  }

  /** Its texts, unless there are more than `most`. */
  list(expression: Expression, most: number): string[] | undefined {
    const pool = this.#pool;
    const texts: string[] = [];
    const start = regularTerm(pool, expression);
    // Starts of one length lead to different texts.
    for (let starts = isLive(pool, start) ? [{ text: '', term: start }] : []; starts.length > 0;) {
      for (const { text, term } of starts) if (term.nullable) texts.push(text);
      const longer: typeof starts = [];
      for (const { text, term } of starts) {
        for (const { from, to, target } of edgesOf(pool, term)) {
          if (!isLive(pool, target)) continue;
          if (texts.length + longer.length + to - from >= most) return undefined;
          for (let char = from; char <= to; char++)
            longer.push({ text: text + String.fromCodePoint(char), term: target });
        }
      }
      pool.meter.spend(longer.length);
      starts = longer;
    }
    return texts.length <= most ? texts : undefined;
  }

  matches(expression: Expression, text: string): boolean {
    if (expression === ANY_TEXT) return true;
    if (expression.kind === 'complement') return !this.matches(expression.item, text);
    const listed = listedTexts(expression);
    if (listed) return listed.some((literal) => literal.text === text);
    const start = regularTerm(this.#pool, expression);
    return codePointsOf(text).reduce((term, char) => afterChar(this.#pool, term, char), start).nullable;
  }
}
