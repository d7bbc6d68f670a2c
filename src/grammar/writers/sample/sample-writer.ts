import { ANY_CHARACTER, literal } from '../../ir/build.ts';
import type { ChoiceExpression, Distinct, Expression, Repeat, Rule } from '../../ir/expression.ts';
import { quoteText, type Quoting } from '../../ir/quoting.ts';
import { Reading } from '../../automata/memory/reading.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';
import { Dice } from './dice.ts';
import { drawChar, drawRunLength, paletteOf } from './readable.ts';
import { SampleGuide } from './sample-guide.ts';
import { withinStack } from '../../ir/limits.ts';

/** A sample may be longer than the shortest sentence by this much, and by that sentence's length again. */
const SLACK = 160;
const MOST_SLACK = 2000;
/** Each step uses up some slack, so that recursion which writes nothing ends too. */
const STEP_PRICE = 1 / 16;
/** Within this many characters of the start optional parts are likelier, or half of all objects would be `{}`. */
const OPENING = 4;
/** The least weight of an option, so that each still comes up. */
const RAREST = 1 / 24;
/** One part of a sample may be this much longer than its rivals, or a tool with many arguments would never be drawn. */
const LONGEST_SPLURGE = 20_000;
const MOST_TRIES = 40;
/** For a value that must not repeat: tries for each of those before it. */
const TRIES_PER_VALUE = 100;

type Task =
  | Expression
  | { kind: 'copies'; item: Expression; count: number }
  | { kind: 'closing quote'; firstPiece: number; quoting: Quoting }
  | { kind: 'end of scope' }
  | EndOfValue;

interface EndOfValue {
  kind: 'end of value';
  node: Distinct;
  firstPiece: number;
  slack: number;
  tries: number;
}

/** A short sentence. Nothing is kept between calls, so it depends only on the grammar and the seed. */
export function writeSample(root: Rule, seed = Math.floor(Math.random() * 2 ** 32)): string {
  if (!Number.isSafeInteger(seed)) throw new RangeError(`A seed is an integer, not ${String(seed)}.`);
  const writer = new SampleWriter(new SampleGuide(), new Dice(seed));
  return withinStack(() => {
    // With less slack, it asks for fewer values than it has to.
    for (let share = 1; ; share /= 2) {
      const sample = writer.write(root.body, share);
      if (sample !== undefined) return sample;
    }
  });
}

/** One sample as it is written. It chooses freely while it has slack, and then takes the cheapest way out. */
class SampleWriter {
  readonly #guide: SampleGuide;
  readonly #dice: Dice;
  /** Last first. The stack is explicit, because a chain of rules can be longer than the call stack. */
  #tasks: Task[] = [];
  #pieces: string[] = [];
  /** The values of each open scope. */
  #scopes: Set<string>[] = [];
  #length = 0;
  #slack = 0;
  #splurge = 0;
  #steps = 0;

  constructor(guide: SampleGuide, dice: Dice) {
    this.#guide = guide;
    this.#dice = dice;
  }

  /** Undefined if it ran out of values that may not repeat. */
  write(start: Expression, shareOfSlack: number): string | undefined {
    [this.#tasks, this.#pieces, this.#scopes, this.#length] = [[], [], [], 0];
    const { length } = this.#guide.costs.of(start);
    if (length === Infinity) throw writerError('sample_needs_token');
    if (length > WRITER_LIMITS.sampleLength) throw writerError('limit_sample_length');
    this.#slack = shareOfSlack * Math.min(SLACK + length, MOST_SLACK, WRITER_LIMITS.sampleLength - length);
    this.#splurge = Math.min(LONGEST_SPLURGE, WRITER_LIMITS.sampleLength - length - 2 * this.#slack);
    for (let task: Task | undefined = start; task; task = this.#tasks.pop()) {
      if (++this.#steps > WRITER_LIMITS.sampleSteps) throw writerError('limit_sample_steps');
      this.#slack -= STEP_PRICE;
      if (task.kind === 'copies') {
        if (task.count > 0) this.#tasks.push({ ...task, count: task.count - 1 }, task.item);
      } else if (task.kind === 'closing quote') {
        const value = this.#pieces.splice(task.firstPiece).join('');
        this.#length -= value.length;
        this.#emit(quoteText(value, task.quoting));
      } else if (task.kind === 'end of scope') this.#scopes.pop();
      else if (task.kind === 'end of value') {
        if (!this.#keepOrRetry(task)) return undefined;
      } else if (this.#slack > 0 || this.#guide.costs.of(task).length > 0) this.#visit(task);
    }
    return this.#pieces.join('');
  }

  /** Writes a repeat again, with room to differ. Returns false once that seems hopeless. */
  #keepOrRetry(end: EndOfValue): boolean {
    const { node, firstPiece, slack, tries } = end;
    const seen = this.#scopes[this.#scopes.length - 1];
    const text = this.#pieces.slice(firstPiece).join('');
    const { value } = new Reading(node.domain.notation, undefined).after(new TextEncoder().encode(text));
    this.#steps += text.length >> 2;
    if (seen.size < seen.add(value).size) {
      this.#slack = Math.min(this.#slack, slack);
      return true;
    }
    this.#pieces.length = firstPiece;
    this.#length -= text.length;
    this.#slack = Math.min(4 << Math.min(tries, 8), SLACK);
    this.#tasks.push({ ...end, tries: tries + 1 }, node.item);
    return tries < TRIES_PER_VALUE * seen.size;
  }

  #emit(text: string): void {
    this.#pieces.push(text);
    this.#length += text.length;
    if (this.#length > WRITER_LIMITS.sampleLength) throw writerError('limit_sample_length');
  }

  #visit(node: Expression): void {
    const tasks = this.#tasks;
    switch (node.kind) {
      case 'literal':
        return this.#emit(node.text);
      case 'chars':
        return this.#emit(drawChar(paletteOf(node.set), this.#dice));
      case 'token':
        return this.#visit(node.negated ? ANY_CHARACTER : literal(String(node.token)));
      case 'sequence':
        return node.items.toReversed().forEach((item) => tasks.push(item));
      case 'choice':
        return void tasks.push(this.#choose(node));
      case 'repeat':
        return void tasks.push({ kind: 'copies', item: node.item, count: this.#count(node) });
      case 'reference':
        if (node.rule.incidental && this.#guide.costs.of(node).length === 0) return;
        return void tasks.push(node.rule.body);
      case 'deferred':
        tasks.push(node.inOrder?.() ?? node.expand());
        this.#steps += node.steps;
        return;
      case 'scope':
        this.#scopes.push(new Set());
        return void tasks.push({ kind: 'end of scope' }, node.item);
      case 'distinct': {
        const firstPiece = this.#pieces.length;
        return void tasks.push(
          { kind: 'end of value', node, firstPiece, slack: this.#slack, tries: 0 },
          node.item,
        );
      }
      case 'quoted':
        return void tasks.push(
          { kind: 'closing quote', firstPiece: this.#pieces.length, quoting: node.quoting },
          node.item,
        );
      default: {
        const freeSteps = this.#slack > 0 ? this.#dice.between(1, 7) : 0;
        this.#slack -= freeSteps;
        const suits = node.kind === 'intersection' ? node.suits : undefined;
        let text = this.#guide.walk(node, freeSteps, this.#dice);
        for (let tries = 1; suits?.(text) === false && tries < MOST_TRIES; tries++)
          text = this.#guide.walk(node, 1 + (tries % 4), this.#dice);
        return this.#emit(text);
      }
    }
  }

  #choose(choice: ChoiceExpression): Expression {
    const { costs } = this.#guide;
    const cheapest = costs.of(choice);
    const extraOf = (option: Expression): number => Math.max(0, costs.of(option).length - cheapest.length);
    if (this.#slack > 0) {
      const affordable = choice.items.filter((item) => extraOf(item) < Math.max(this.#slack, this.#splurge));
      const wanted = affordable.filter((item) => !this.#isIncidental(item));
      const option = this.#pickUsual(wanted.length > 0 ? wanted : affordable);
      this.#pay(extraOf(option));
      return option;
    }
    if (cheapest.deferrals === 0) return cheapest.option as Expression;
    // Stand-ins do not tell which deferred part is nearer to an end, and the shortest may never get there.
    return this.#dice.pick(
      choice.items.filter(
        (item) => costs.of(item).deferrals === cheapest.deferrals && extraOf(item) < MOST_SLACK,
      ),
    );
  }

  #pay(length: number): void {
    if (length < this.#slack) this.#slack -= length;
    else this.#splurge = 0;
  }

  /** Among options of one length, a special case such as a leap day comes up less often than the general one. */
  #pickUsual(options: Expression[]): Expression {
    const { costs } = this.#guide;
    const richest = new Map<number, number>();
    for (const { length, variety } of options.map((option) => costs.of(option))) {
      richest.set(length, Math.max(variety, richest.get(length) ?? 0));
    }
    return this.#dice.pick(options, (option) => {
      const { length, variety } = costs.of(option);
      return Math.max(RAREST, 2 ** (variety - (richest.get(length) as number)));
    });
  }

  #count({ item, min, max }: Repeat): number {
    const { length } = this.#guide.costs.of(item);
    const least = length === 0 ? 0 : min;
    if (this.#isIncidental(item)) return least;
    const price = Math.max(length, 1);
    const wanted = item.kind === 'chars' && max > 1 ? drawRunLength(item.set, this.#dice) : this.#fewTimes();
    const affordable = Math.floor(this.#slack / price);
    const isSplurge = affordable === 0 && this.#slack > 0 && price > SLACK / 2 && price < this.#splurge;
    const extra = Math.max(0, Math.min(wanted, max - least, isSplurge ? 1 : affordable));
    if (extra > 0 && isSplurge) this.#splurge = 0;
    else if (extra > 0) this.#slack -= extra * price;
    return least + extra;
  }

  #isIncidental(node: Expression): boolean {
    const needed = node.kind === 'sequence' ? node.items : [node];
    return needed.some(
      (item) => item.kind === 'reference' && item.rule.incidental && this.#guide.costs.of(item).length > 0,
    );
  }

  #fewTimes(): number {
    return this.#dice.chance(this.#length < OPENING ? 0.2 : 0.5) ? 0 : this.#dice.between(1, 2);
  }
}
