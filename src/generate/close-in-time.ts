import type { Matcher } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import type { Lookahead } from '../matcher/lookahead/lookahead.ts';
import type { Plan } from '../matcher/lookahead/plan.ts';
import { Role } from '../matcher/token-table.ts';
import type { Sampler } from '../sampling/sampler.ts';
import { forbid } from './mask-bits.ts';

/** Draws from the model's next choices before the plan decides. Each costs a search. */
const MOST_REDRAWS = 16;

/** Keeps an output where it can still be finished within its limit. Every token must pass through `admit`. */
export class CloseInTime {
  /** Whether a token that the model chose has been replaced. */
  hasSteered = false;
  readonly #matcher: Matcher;
  readonly #lookahead: Lookahead;
  #tokensLeft: number;
  /** The proof that the output can be finished. Absent while there is room to do so byte by byte. */
  #plan: Plan | undefined;

  /** Undefined if no sentence is found that fits. */
  static within(maxTokens: number, matcher: Matcher, lookahead: Lookahead): CloseInTime | undefined {
    const start = positionOf(matcher);
    if (lookahead.fitsByteByByte(start, maxTokens)) return new CloseInTime(matcher, lookahead, maxTokens);
    const plan = lookahead.plan(start, maxTokens, { isLastChance: true });
    return plan && plan.length <= maxTokens
      ? new CloseInTime(matcher, lookahead, maxTokens, plan)
      : undefined;
  }

  private constructor(matcher: Matcher, lookahead: Lookahead, maxTokens: number, plan?: Plan) {
    this.#matcher = matcher;
    this.#lookahead = lookahead;
    this.#tokensLeft = maxTokens;
    this.#plan = plan;
  }

  /** Whether an allowed token leaves room to finish. If so, it must be the next one written. */
  admit(token: number): boolean {
    if (this.#lookahead.table.roles[token] === Role.End) return true;
    if (token === this.#plan?.token) return this.#advance(this.#plan.rest);
    const next = positionOf(this.#matcher).after(token);
    const budget = this.#tokensLeft - 1;
    if (!next) return false;
    if (this.#lookahead.fitsByteByByte(next, budget)) return this.#advance(undefined);
    const plan = this.#lookahead.plan(next, budget);
    return plan !== undefined && plan.length <= budget && this.#advance(plan);
  }

  /** Gives up room to what comes before the output, if the output can still be finished without it. */
  lend(tokens: number): boolean {
    const here = positionOf(this.#matcher);
    const budget = this.#tokensLeft - tokens;
    if (budget < 0) return false;
    if (this.#plan ? this.#plan.length > budget : !this.#lookahead.fitsByteByByte(here, budget)) {
      const plan = this.#lookahead.plan(here, budget);
      if (!plan || plan.length > budget) return false;
      this.#plan = plan;
    }
    this.#tokensLeft = budget;
    return true;
  }

  /** Room that was lent and not used. */
  takeBack(tokens: number): void {
    this.#tokensLeft += tokens;
  }

  /** Admits `drawn`, or else another token. Undefined if the output is to end here. */
  steer(drawn: number, sampler: Sampler, logits: Float32Array, mask: Uint32Array): number | undefined {
    if (this.admit(drawn)) return drawn;
    this.hasSteered = true;
    const untried = mask.slice();
    let token: number | undefined = drawn;
    for (let draws = 0; token !== undefined && draws < MOST_REDRAWS; draws++) {
      forbid(untried, token);
      token = sampler.resample(logits, untried);
      if (token !== undefined && this.admit(token)) return token;
    }
    return this.#followPlan();
  }

  #followPlan(): number | undefined {
    const here = positionOf(this.#matcher);
    if (here.ends) return undefined;
    const plan = this.#plan ?? this.#lookahead.plan(here, this.#tokensLeft);
    const fits = plan !== undefined && plan.length <= this.#tokensLeft;
    const token = fits ? plan.token : this.#lookahead.byteTowardsEnd(here, this.#tokensLeft);
    this.#advance(fits ? plan.rest : undefined);
    return token;
  }

  #advance(plan: Plan | undefined): true {
    this.#plan = plan;
    this.#tokensLeft--;
    return true;
  }
}
