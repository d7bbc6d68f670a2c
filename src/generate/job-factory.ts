import { field, WordedError, words } from '../request/wording.ts';
import type { ChatFormat } from './prompt/chat-format.ts';
import type { ReasoningPhase } from './prompt/reasoning-style.ts';
import { formatNamed } from '../grammar/frontends/tools/index.ts';
import { Matcher, type Grammar } from '../grammar/index.ts';
import { cacheOf } from '../grammar/vocabulary.ts';
import { Lookahead } from '../grammar/matcher/lookahead/lookahead.ts';
import { Sampler } from './sampling/sampler.ts';
import { AnswerMatcher } from './decode/answer-matcher.ts';
import { callIds } from './output/call-ids.ts';
import { CloseInTime } from './decode/close-in-time.ts';
import type { CompiledReply } from './compile-reply.ts';
import { freeMask } from './decode/free-mask.ts';
import type { ChoosingState, Job } from './job.ts';
import { allows, withTokens } from './sampling/mask-bits.ts';
import { noRoomError } from './decode/no-room-error.ts';
import { promptOf, promptTooLong } from './prompt/prompt.ts';
import { reasoningTokensOf, type ReasoningTokens } from './decode/reasoning-tokens.ts';
import { Reasoning } from './decode/reasoning.ts';
import { barePromptOf } from './values/bare-prompt.ts';
import { CodedValues } from './values/coded-values.ts';
import { valueLayoutOf } from './values/value-layout.ts';
import type { ParsedRequest } from '../request/parse/parse-request.ts';

/** Turns requests into jobs for one model, and refuses those that it cannot run. */
export class JobFactory {
  readonly #format: ChatFormat;
  readonly #contextSize: number;
  readonly #freeMask: Uint32Array;
  readonly #writable: Uint32Array;
  #reasoningTokens: ReasoningTokens | undefined;

  constructor(format: ChatFormat, contextSize: number) {
    this.#format = format;
    this.#contextSize = contextSize;
    this.#freeMask = freeMask(format.vocabulary);
    this.#writable = withTokens(this.#freeMask, [...cacheOf(format.vocabulary).tokens.controls.values()]);
  }

  /** `compiled` is what the request's constraint and tools compile to. */
  create(request: ParsedRequest, compiled: CompiledReply | undefined): Job {
    const format = this.#format;
    const { vocabulary } = format;
    const biases = this.#biasesOf(request);
    const sampler = new Sampler(request.sampler, biases, vocabulary.size, (id) => vocabulary.bytesOf(id));
    const { tokens: prompt, phase } = promptOf(request, format, this.#contextSize);
    for (const token of prompt) sampler.accept(token);
    const maxTokens = Math.min(request.maxTokens, this.#roomAfter(prompt));
    const start = { sampler, ...(compiled && this.#constrain(request, compiled.grammar, biases, maxTokens)) };
    const freeMask = withTokens(this.#freeMask, compiled ? [] : this.#preservedOf(request));
    const [writable, codes] = [this.#writable, new CodedValues(request, format)];
    const job: Job = { request, prompt, vocabulary, maxTokens, freeMask, writable, start, codes };
    job.values = valueLayoutOf(request, compiled);
    job.barePrompt = () => barePromptOf(request, format, prompt);
    job.start.reasoning = this.#reasoningOf(job, phase);
    format.checkIds('replay', request.replay);
    if (compiled?.createParser)
      job.tools = { parser: compiled.createParser(), nextCallId: callIds(prompt, request.sampler.seed) };
    return job;
  }

  #constrain(
    request: ParsedRequest,
    grammar: Grammar,
    biases: Map<number, number>,
    maxTokens: number,
  ): Pick<ChoosingState, 'matcher' | 'closeInTime'> {
    const { vocabulary } = this.#format;
    const { triggers, preservedTokens } = request;
    const banned = new Set([...biases.keys()].filter((token) => biases.get(token) === -Infinity));
    const lookahead = new Lookahead(cacheOf(vocabulary).tokens, banned);
    const encode = (text: string): number[] => this.#format.encodeText(text);
    const matcher = new AnswerMatcher(
      { grammar, lookahead, encode, isLazy: triggers.length > 0 },
      new Matcher(grammar, vocabulary, { triggers, preservedTokens }),
    );
    if (!request.closeInTime || !matcher.isInForce) return { matcher };
    const closeInTime = CloseInTime.within(maxTokens, matcher);
    if (!closeInTime)
      throw noRoomError(matcher.position, lookahead, maxTokens, maxTokens < request.maxTokens);
    return { matcher, closeInTime };
  }

  #roomAfter(prompt: readonly number[]): number {
    if (prompt.length < this.#contextSize) return this.#contextSize - prompt.length;
    throw promptTooLong(prompt.length, this.#contextSize);
  }

  #reasoningOf(job: Job, phase: ReasoningPhase): Reasoning | undefined {
    const { request, start } = job;
    const isFree = !start.matcher;
    const style = this.#format.reasoningStyle;
    if (!style || phase === 'after') return undefined;
    const tokens = (this.#reasoningTokens ??= reasoningTokensOf(this.#format, style));
    // Some models think unasked. Where nothing stops them, their block is still kept apart.
    if (!request.thinking && !(isFree && tokens.hasOwnOpener)) return undefined;

    const isOpen = phase === 'inside';
    const reasoning = Reasoning.start(tokens, {
      isOpen,
      budget: request.reasoningBudget,
      mayEnd: isFree,
      callOpener: start.matcher && this.#callOpenerOf(request, start.matcher),
      closeInTime: start.closeInTime,
    });
    if (reasoning || !isOpen) return reasoning;
    throw new WordedError(
      'limit_too_small',
      words`${job.maxTokens} tokens are too few to close the reasoning block and then answer. Raise ${field('maxTokens')} or ${field('contextSize')}, or turn ${field('thinking')} off.`,
      job.maxTokens < request.maxTokens ? undefined : ['maxTokens'],
    );
  }

  #callOpenerOf({ tools }: ParsedRequest, matcher: AnswerMatcher): number | undefined {
    if (tools.tools.length === 0 || tools.localAi) return undefined;
    const { openerInReasoning } = formatNamed(tools.format ?? this.#format.toolFormat);
    if (!openerInReasoning) return undefined;
    const id = this.#format.addedTokenAtStartOf(openerInReasoning)?.id;
    return id !== undefined && allows(matcher.mask(), id) ? id : undefined;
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
