import { overruledError, type Overruled } from '../../request/overruled.ts';
import type { AnswerMatcher } from '../decode/answer-matcher.ts';
import type { Chooser } from '../decode/chooser.ts';
import { sharedLength, type ModelReader } from '../decode/model-reader.ts';
import type { Review } from '../decode/review.ts';
import type { Job } from '../job.ts';
import type { ChosenToken } from '../output/chosen-token.ts';
import type { Weighing } from '../sampling/weigh.ts';
import { outputWithBackslashes } from './backslashes.ts';
import { decide } from './decide/decide.ts';
import { memberId, type Decision, type Revision } from './decide/decision.ts';
import { changesValue, doubtsAbout } from './doubts.ts';
import { Draft } from './draft.ts';
import { fieldsOf, setConfidence, shareOf } from './fields.ts';
import { Guesses } from './guesses.ts';
import { holdFrom } from './hold.ts';
import { Ledger } from './ledger.ts';
import { plainOutput } from './plain-spelling.ts';
import { Rivals } from './rivals.ts';
import type { ValueLayout } from './value-layout.ts';
import { blockedWish } from './wish.ts';

/** Decisions that start from one length of output, after which the mask has its way. It makes the loop end. */
const MOST_DECISIONS = 4;
/** Leaving a member out is progress, although the output is no longer for it. So the count starts again, this often. */
const MOST_LEFT_OUT = 200;

/** Keeps a schema's mask from changing values: where it blocks the model, the value is decided again as a whole. */
export class ValueReview implements Review {
  readonly #job: Job;
  readonly #layout: ValueLayout;
  readonly #chooser: Chooser;
  readonly #model: ModelReader;
  readonly #ledger: Ledger;
  readonly #guesses: Guesses;
  readonly #rivals: Rivals;
  readonly #overruled: Overruled[] = [];
  readonly #leftOut = new Set<string>();
  readonly #decisions = new Map<string, number>();
  #doubts: number[] = [];
  #abandoned: Decision['abandoned'];

  constructor(job: Job, layout: ValueLayout, chooser: Chooser, model: ModelReader) {
    const { setting, position } = job.start.matcher as AnswerMatcher;
    this.#job = job;
    this.#layout = layout;
    this.#chooser = chooser;
    this.#model = model;
    this.#ledger = new Ledger(setting, position, layout);
    this.#guesses = new Guesses(job, this.#ledger);
    this.#rivals = new Rivals(job, model);
  }

  follow(token: ChosenToken): void {
    this.#ledger.push(token);
  }

  async followDraw(token: ChosenToken, weighing: Weighing | undefined): Promise<void> {
    const ledger = this.#ledger;
    const before = ledger.end;
    const entry = ledger.push(token);
    if (weighing) entry.share = shareOf(token.id, weighing, before, entry.cursor);
    if (!weighing || this.#chooser.isSteered) return;
    const cursor = outputWithBackslashes(this.#job, ledger) ?? plainOutput(ledger);
    if (cursor && ledger.canReach(cursor)) await this.#apply({ cursor });
  }

  firstDoubt(length: number, followsDraw: boolean): number | undefined {
    const { isSteered, isOver } = this.#chooser;
    this.#doubts = isSteered ? [] : doubtsAbout(this.#ledger, length, followsDraw, isOver);
    return this.#doubts.at(0);
  }

  hear(first: number, rows: readonly Float32Array[]): void {
    const objection = this.#doubts.find((length) => {
      const cursor = this.#ledger.after(length);
      const weighing = this.#chooser.weighAt(length, rows[length - first]);
      const wish = blockedWish(this.#job, weighing, cursor) ?? this.#rivals.notable(weighing, cursor);
      return wish !== undefined && changesValue(cursor, wish);
    });
    if (objection !== undefined) this.#cutBack(objection);
  }

  async revise(logits: Float32Array, weighing: Weighing): Promise<boolean> {
    const [job, model, ledger, chooser] = [this.#job, this.#model, this.#ledger, this.#chooser];
    const { end } = ledger;
    const progress = `${chooser.tokens.length} ${Math.min(this.#leftOut.size, MOST_LEFT_OUT)}`;
    const isRepeat = end.place.part === 'lead' && this.#leftOut.has(memberId(end.place, end.place.key));
    const count = this.#decisions.get(progress) ?? 0;
    if (chooser.isSteered || count >= MOST_DECISIONS) return false;
    const isDue = isRepeat || job.codes.at(end.place) !== undefined;
    const blocked = blockedWish(job, weighing, end);
    const rival = isDue ? undefined : await this.#rivals.meant(weighing, end, chooser.tokens, blocked);
    const isBlocked = isDue || blocked !== undefined || rival !== undefined;
    if (!isBlocked && !this.#guesses.suspects(weighing)) return false;
    this.#decisions.set(progress, count + 1);

    const wanted = rival ?? [blocked ?? weighing.favourite];
    const draft = new Draft(job, model, chooser.tokens, wanted, end);
    const agreed = isDue ? end : end.alongToken(wanted[0]);
    const { removed } = weighing;
    const decision: Decision = {
      job,
      model,
      ledger,
      draft,
      agreed,
      removed,
      leftOut: this.#leftOut,
      overruled: [],
    };
    const deciding = isBlocked ? decide(decision, weighing, this.#abandoned) : this.#guesses.decide(decision);
    const revision = await deciding.finally(() => draft.discard());
    this.#abandoned = decision.abandoned ?? this.#abandoned;
    this.#list(decision.overruled);
    if (!revision || !ledger.canReach(revision.cursor)) return false;
    return this.#apply(revision, decision.value, logits);
  }

  release(length?: number): ChosenToken[] {
    const ledger = this.#ledger;
    if (length === undefined) return ledger.release(ledger.entries.length, () => true);
    const cursor = ledger.after(length);
    const sent = ledger.releasedEnd;
    const hasStop = this.#job.request.stop.some((stop) =>
      cursor.text.includes(stop, sent.text.length - stop.length + 1),
    );
    const isStreaming = sent.place.part === 'scalar' && sent.place.leadFrom === cursor.place.leadFrom;
    const offset = hasStop ? Infinity : holdFrom(cursor, isStreaming, this.#layout.tools?.names ?? []);
    return ledger.release(
      length,
      (entry) => entry.token.phase === 'reasoning' || entry.cursor.text.length <= offset,
    );
  }

  async finish(): ReturnType<Review['finish']> {
    const { entries, end } = this.#ledger;
    const hasFields = this.#layout.answer && end.place.call === undefined;
    return {
      overruled: this.#overruled,
      warnings: this.#guesses.warnings,
      ...(hasFields && { fields: fieldsOf(entries, end.place, end.position.ends, this.#layout.quotes) }),
    };
  }

  #list(overruled: readonly Overruled[]): void {
    if (overruled.length > 0 && this.#job.request.whenOverruled === 'fail')
      throw overruledError(overruled[0]);
    // Items that are left out one after the other have one pointer.
    const isSame = (a: Overruled, b: Overruled): boolean =>
      a.pointer === b.pointer && a.call === b.call && a.wanted === b.wanted;
    for (const entry of overruled)
      if (!this.#overruled.some((other) => isSame(entry, other))) this.#overruled.push(entry);
  }

  /** Whether it changed the output. `logits` are those after the output as it stands. */
  async #apply(
    { cursor, isEnd }: Revision,
    value?: Decision['value'],
    logits?: Float32Array,
  ): Promise<boolean> {
    const [ledger, chooser] = [this.#ledger, this.#chooser];
    const { table, banned } = cursor.lookahead;
    const old = [...chooser.tokens];
    const ends = isEnd ? table.ends.filter((token) => !banned.has(token)).slice(0, 1) : [];
    const tokens = [...ledger.allTokensOf(cursor), ...ends].slice(0, this.#model.room);
    const kept = sharedLength(tokens, old);
    if (kept === old.length && kept === tokens.length) return false;

    const added = tokens.slice(kept);
    const needsOdds = this.#job.request.nProbs !== undefined && added.length > 0;
    const rows = needsOdds
      ? await this.#model.read(tokens.slice(0, -1), added.length)
      : logits && kept === old.length
        ? [logits]
        : [];
    this.#cutBack(kept);
    for (const [index, id] of added.entries()) {
      const token = chooser.takeRevised(id, rows.at(index));
      if (!token) break;
      this.follow(token);
    }
    if (value) setConfidence(ledger.entries, value.offset, value.confidence);
    return true;
  }

  #cutBack(length: number): void {
    this.#chooser.cutBack(length);
    this.#ledger.cutBack(length);
  }
}
