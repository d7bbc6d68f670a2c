import { compile, type ConstraintSpec } from '../generate/constraint-spec.ts';
import type { Grammar } from '../grammar/index.ts';

/** Keeps the latest grammar, so that a run of requests with one constraint compiles it once. */
export class LastGrammar {
  #last: { key: string; grammar: Grammar } | undefined;

  /** @throws {GrammarError} */
  for(spec: ConstraintSpec): Grammar {
    const key = JSON.stringify(spec);
    if (this.#last?.key !== key) this.#last = { key, grammar: compile(spec) };
    return this.#last.grammar;
  }
}
