import type { ChatFormat } from '../chat/chat-format.ts';
import { invalidRequest } from '../errors/check-fields.ts';
import { EngineError } from '../errors/engine-error.ts';
import { Matcher, type Grammar } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import { cacheOf } from '../grammar/vocabulary.ts';
import { Lookahead } from '../matcher/lookahead/lookahead.ts';
import { Sampler } from '../sampling/sampler.ts';
import { CloseInTime } from './close-in-time.ts';
import { freeConstraint, grammarConstraint, type Constraint } from './constraint.ts';
import type { Job } from './job.ts';
import { JumpForward } from './jump-forward.ts';
import { noRoomError } from './no-room-error.ts';
import type { ParsedRequest } from './request.ts';

/** Turns requests into jobs for one model, and refuses those that it cannot run. */
export class JobFactory {
  readonly #format: ChatFormat;
  readonly #contextSize: number;
  readonly #free: Constraint;

  constructor(format: ChatFormat, contextSize: number) {
    this.#format = format;
    this.#contextSize = contextSize;
    this.#free = freeConstraint(format.vocabulary);
  }

  /** `grammar` is the request's constraint, compiled. */
  create(request: ParsedRequest, grammar: Grammar | undefined): Job {
    const { vocabulary } = this.#format;
    const biases = this.#biasesOf(request);
    const sampler = new Sampler(request.sampler, biases, vocabulary.size);
    const prompt = this.#promptOf(request);
    const maxTokens = Math.min(request.maxTokens, this.#contextSize - prompt.length);
    const job: Job = { prompt, vocabulary, constraint: this.#free, sampler, stop: request.stop, maxTokens };
    if (!grammar) return job;

    const matcher = new Matcher(grammar, vocabulary);
    const banned = [...biases.keys()].filter((token) => biases.get(token) === -Infinity);
    const lookahead = new Lookahead(cacheOf(vocabulary).tokens, new Set(banned));
    job.constraint = grammarConstraint(grammar, matcher, lookahead);
    if (request.jumpForward)
      job.jumpForward = new JumpForward(matcher, lookahead, (text) => this.#format.encodeText(text));
    if (request.closeInTime) {
      job.closeInTime = CloseInTime.within(maxTokens, matcher, lookahead);
      if (!job.closeInTime)
        throw noRoomError(positionOf(matcher), lookahead, maxTokens, maxTokens < request.maxTokens);
    }
    return job;
  }

  #promptOf({ messages, thinking }: ParsedRequest): number[] {
    const prompt = this.#format.encodePrompt(messages, thinking);
    if (prompt.length === 0) {
      throw new EngineError('template_failed', "The model's chat template made no tokens of these messages.");
    }
    if (prompt.length >= this.#contextSize) {
      throw new EngineError(
        'prompt_too_long',
        `The prompt has ${prompt.length} tokens, which leaves no room for a reply in a context of ${this.#contextSize}. Shorten it, or raise "contextSize".`,
      );
    }
    return prompt;
  }

  #biasesOf({ logitBias }: ParsedRequest): Map<number, number> {
    const { size } = this.#format.vocabulary;
    const biases = new Map<number, number>();
    for (const [token, bias] of logitBias) {
      for (const id of typeof token === 'string' ? this.#format.tokensOf(token) : [token]) {
        if (id >= size)
          throw invalidRequest(`"logitBias" names token ${id}, but the model's last is ${size - 1}.`);
        biases.set(id, (biases.get(id) ?? 0) + bias);
      }
    }
    return biases;
  }
}
