import type { ChatFormat } from '../chat/chat-format.ts';
import type { ReasoningPhase } from '../chat/reasoning-style.ts';
import { EngineError } from '../errors/engine-error.ts';
import { formatNamed } from '../frontends/tools/index.ts';
import { cacheOf } from '../grammar/vocabulary.ts';
import { Sampler } from '../sampling/sampler.ts';
import { callIds } from './call-ids.ts';
import { constrain } from './constrain.ts';
import type { CompiledReply } from './constraint-spec.ts';
import { freeConstraint } from './constraint.ts';
import { freeMask } from './free-mask.ts';
import type { Job } from './job.ts';
import { allows, withTokens } from './mask-bits.ts';
import { Probabilities } from './probabilities.ts';
import { promptOf, promptTooLong } from './prompt.ts';
import { reasoningTokensOf, type ReasoningTokens } from './reasoning-tokens.ts';
import { Reasoning } from './reasoning.ts';
import type { ParsedRequest } from './request.ts';
import { Tracer } from './tracer.ts';

/** Turns requests into jobs for one model, and refuses those that it cannot run. */
export class JobFactory {
  readonly #format: ChatFormat;
  readonly #contextSize: number;
  readonly #freeMask: Uint32Array;
  #reasoningTokens: ReasoningTokens | undefined;

  constructor(format: ChatFormat, contextSize: number) {
    this.#format = format;
    this.#contextSize = contextSize;
    this.#freeMask = freeMask(format.vocabulary);
  }

  /** `compiled` is what the request's constraint and tools compile to. */
  create(request: ParsedRequest, compiled: CompiledReply | undefined): Job {
    const format = this.#format;
    const { vocabulary } = format;
    const { stop, nIndent, maxPredictMs, ignoreEos, cachePrompt } = request;
    const biases = this.#biasesOf(request);
    const banned = new Set([...biases.keys()].filter((token) => biases.get(token) === -Infinity));
    const sampler = new Sampler(request.sampler, biases, vocabulary.size, (id) => vocabulary.bytesOf(id));
    const { tokens: prompt, phase } = promptOf(request, format, this.#contextSize);
    const maxTokens = Math.min(request.maxTokens, this.#roomAfter(prompt));
    const job: Job = {
      ...{ prompt, vocabulary, sampler, maxTokens, stop, nIndent, maxPredictMs, ignoreEos, cachePrompt },
      ...(compiled
        ? constrain(request, compiled.grammar, format, { banned, maxTokens })
        : { constraint: freeConstraint(withTokens(this.#freeMask, this.#preservedOf(request))) }),
    };
    job.reasoning = this.#reasoningOf(request, phase, job, !compiled);
    if (request.nProbs !== undefined) job.probabilities = new Probabilities(request, sampler, vocabulary);
    if (request.trace) job.tracer = new Tracer(vocabulary, job.constraint);
    format.checkIds('replay', (job.replay = request.replay));
    if (compiled?.createParser)
      job.tools = { parser: compiled.createParser(), nextCallId: callIds(prompt, request.sampler.seed) };
    return job;
  }

  #roomAfter(prompt: readonly number[]): number {
    if (prompt.length < this.#contextSize) return this.#contextSize - prompt.length;
    throw promptTooLong(prompt.length, this.#contextSize);
  }

  #reasoningOf(
    request: ParsedRequest,
    phase: ReasoningPhase,
    job: Job,
    isFree: boolean,
  ): Reasoning | undefined {
    const style = this.#format.reasoningStyle;
    if (!style || phase === 'after') return undefined;
    const tokens = (this.#reasoningTokens ??= reasoningTokensOf(this.#format, style));
    // Some models think unasked. Where nothing stops them, their block is still kept apart.
    if (!request.thinking && !(isFree && tokens.hasOwnOpener)) return undefined;

    const isOpen = phase === 'inside';
    const { closeInTime } = job.guides ?? {};
    const reasoning = Reasoning.start(tokens, {
      isOpen,
      budget: request.reasoningBudget,
      mayEnd: isFree,
      callOpener: this.#callOpenerOf(request, job),
      closeInTime,
    });
    if (reasoning || !isOpen) return reasoning;
    throw new EngineError(
      'limit_too_small',
      `${job.maxTokens} tokens are too few to close the reasoning block and then answer. Raise "maxTokens" or "contextSize", or turn "thinking" off.`,
    );
  }

  #callOpenerOf({ tools }: ParsedRequest, { constraint }: Job): number | undefined {
    if (tools.tools.length === 0 || tools.localAi) return undefined;
    const { openerInReasoning } = formatNamed(tools.format ?? this.#format.toolFormat);
    if (!openerInReasoning) return undefined;
    const id = this.#format.addedTokenAtStartOf(openerInReasoning)?.id;
    return id !== undefined && allows(constraint.mask(), id) ? id : undefined;
  }

  #preservedOf({ preservedTokens }: ParsedRequest): number[] {
    return preservedTokens.flatMap((text) => {
      const added = this.#format.addedTokenAtStartOf(text);
      return added?.spelling === text ? [added.id] : [];
    });
  }

  #biasesOf({ logitBias, ignoreEos }: ParsedRequest): Map<number, number> {
    const ends = ignoreEos ? cacheOf(this.#format.vocabulary).tokens.ends : [];
    const biases = new Map<number, number>(Array.from(ends, (id) => [id, -Infinity]));
    for (const [token, bias] of logitBias) {
      const ids = typeof token === 'string' ? this.#format.tokensOf(token) : [token];
      this.#format.checkIds('logitBias', ids);
      for (const id of ids) biases.set(id, (biases.get(id) ?? 0) + bias);
    }
    return biases;
  }
}
