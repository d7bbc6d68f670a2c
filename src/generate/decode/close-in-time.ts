import type { ClosingPlan } from '../../grammar/matcher/lookahead/closing-plan.ts';
import { Role } from '../../grammar/vocabulary/token-table.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { AnswerMatcher } from './answer-matcher.ts';
import { forbid } from '../sampling/mask-bits.ts';

/** Draws from the model's next choices before the plan decides. Each costs a search. */
const MOST_REDRAWS = 16;

interface Room {
  readonly tokensLeft: number;
  /** The proof that the output can be finished. Absent while there is room to do so byte by byte. */
  readonly plan?: ClosingPlan;
  /** Before the last token. */
  readonly previous?: Room;
}

/** Keeps an output where it can still be finished within its limit. Every token must pass through `admit`. */
export class CloseInTime {
  readonly #matcher: AnswerMatcher;
  #room: Room;

  /** Undefined if no sentence is found that fits. */
  static within(tokensLeft: number, matcher: AnswerMatcher): CloseInTime | undefined {
    const { position, setting } = matcher;
    if (setting.lookahead.fitsByteByByte(position, tokensLeft))
      return new CloseInTime(matcher, { tokensLeft });
    const plan = setting.lookahead.plan(position, tokensLeft, { isLastChance: true });
    return plan && plan.length <= tokensLeft ? new CloseInTime(matcher, { tokensLeft, plan }) : undefined;
  }

  private constructor(matcher: AnswerMatcher, room: Room) {
    this.#matcher = matcher;
    this.#room = room;
  }

  /** Whether an allowed token leaves room to finish. If so, it must be the next one written. */
  admit(token: number): boolean {
    const { lookahead } = this.#matcher.setting;
    const room = this.#room;
    if (lookahead.table.roles[token] === Role.End) return true;
    if (token === room.plan?.token) return this.#advance(room.plan.rest);
    const next = this.#matcher.position.after(token);
    const budget = room.tokensLeft - 1;
    if (!next) return false;
    if (lookahead.fitsByteByByte(next, budget)) return this.#advance(undefined);
    const plan = lookahead.plan(next, budget);
    return plan !== undefined && plan.length <= budget && this.#advance(plan);
  }

  /** Gives up room to what comes before the output, if the output can still be finished without it. */
  lend(tokens: number): boolean {
    const { position, setting } = this.#matcher;
    const tokensLeft = this.#room.tokensLeft - tokens;
    let { plan } = this.#room;
    if (tokensLeft < 0) return false;
    if (plan ? plan.length > tokensLeft : !setting.lookahead.fitsByteByByte(position, tokensLeft)) {
      plan = setting.lookahead.plan(position, tokensLeft);
      if (!plan || plan.length > tokensLeft) return false;
    }
    this.#room = { tokensLeft, plan };
    return true;
  }

  /** Room that was lent and not used. */
  takeBack(tokens: number): void {
    this.#room = { ...this.#room, tokensLeft: this.#room.tokensLeft + tokens };
  }

  /** Admits `drawn`, or else another token. Undefined if the output is to end here. */
  steer(drawn: number, sampler: Sampler, logits: Float32Array): number | undefined {
    if (this.admit(drawn)) return drawn;
    const untried = this.#matcher.mask().slice();
    let token: number | undefined = drawn;
    for (let draws = 0; token !== undefined && draws < MOST_REDRAWS; draws++) {
      forbid(untried, token);
      token = sampler.resample(logits, untried);
      if (token !== undefined && this.admit(token)) return token;
    }
    return this.#followPlan();
  }

  rollback(tokens: number): void {
    for (let count = 0; count < tokens; count++) this.#room = this.#room.previous ?? this.#room;
  }

  #followPlan(): number | undefined {
    const { position, setting } = this.#matcher;
    if (position.ends) return undefined;
    const { tokensLeft, plan = setting.lookahead.plan(position, tokensLeft) } = this.#room;
    const fits = plan !== undefined && plan.length <= tokensLeft;
    const token = fits ? plan.token : setting.lookahead.byteTowardsEnd(position, tokensLeft);
    this.#advance(fits ? plan.rest : undefined);
    return token;
  }

  #advance(plan: ClosingPlan | undefined): true {
    this.#room = { tokensLeft: this.#room.tokensLeft - 1, plan, previous: this.#room };
    return true;
  }
}
