import { compileReply, type CompiledReply, type ReplySpec } from '../../generate/compile-reply.ts';

/** Keeps the latest grammar, so that a run of requests with one constraint compiles it once. */
export class LastGrammar {
  #last: { key: string; compiled: CompiledReply } | undefined;

  /** @throws {GrammarError} */
  for(spec: ReplySpec): CompiledReply {
    const key = JSON.stringify(spec);
    if (this.#last?.key !== key) this.#last = { key, compiled: compileReply(spec) };
    return this.#last.compiled;
  }
}
