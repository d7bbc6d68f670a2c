import { choice, optional, reference, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression, type Repeat, type Rule } from '../../../ir/expression.ts';
import { END } from './follows.ts';
import { joinExits, pathsFrom, type Exits } from './paths.ts';
import type { Phase } from './phases.ts';
import type { Situation } from './situations.ts';
import { tidied, type Speller } from './speller.ts';
import { cached, isUse, type Effort, type Use } from './terminal.ts';

/** A rule, as entered in one phase. */
interface Entry {
  rule: Rule;
  phase: Phase;
  /** A copy of the rule for each phase that it can end in. */
  copies: Map<Phase, Rule>;
  callers: Set<Entry>;
}

/** Makes plain rules of Lark's, by carrying the lexer's phase through them. */
export class Weaver {
  readonly #speller: Speller;
  readonly #phaseOf: (situation: Situation) => Phase;
  readonly #effort: Effort;
  readonly #entries = new Map<Rule, Map<Phase, Entry>>();
  readonly #stale = new Set<Entry>();
  readonly #laterRounds = new Map<Repeat, Expression>();
  #current: Entry | undefined;
  #memo = new Map<Expression, Map<Phase, Exits<Phase>>>();

  constructor(speller: Speller, phaseOf: (situation: Situation) => Phase, effort: Effort) {
    this.#speller = speller;
    this.#phaseOf = phaseOf;
    this.#effort = effort;
  }

  weave(start: Rule, phase: Phase): Rule {
    const { copies } = this.#entry({ name: start.name, body: sequence([start.body, END]) }, phase);
    for (const entry of this.#stale) {
      this.#stale.delete(entry);
      [this.#current, this.#memo] = [entry, new Map()];
      for (const [exit, body] of this.#through(entry.rule.body, entry.phase)) {
        if (!entry.copies.has(exit)) for (const caller of entry.callers) this.#stale.add(caller);
        cached(entry.copies, exit, () => ({ name: entry.rule.name, body })).body = body;
      }
    }
    return copies.get(phase) ?? { name: start.name, body: NOTHING };
  }

  #entry(rule: Rule, phase: Phase): Entry {
    const entries = cached(this.#entries, rule, () => new Map<Phase, Entry>());
    return cached(entries, phase, () => {
      const entry: Entry = { rule, phase, copies: new Map(), callers: new Set() };
      this.#stale.add(entry);
      return entry;
    });
  }

  #through(node: Expression, phase: Phase): Exits<Phase> {
    this.#effort.spend(4);
    const known = cached(this.#memo, node, () => new Map<Phase, Exits<Phase>>());
    return cached(known, phase, () => {
      if (isUse(node)) return this.#use(node, phase);
      switch (node.kind) {
        case 'reference': {
          const { copies, callers } = this.#entry(node.rule, phase);
          callers.add(this.#current as Entry);
          return new Map(Array.from(copies, ([exit, rule]) => [exit, { ...node, rule }]));
        }
        case 'choice':
          return joinExits(node.items.flatMap((item) => [...this.#through(item, phase)]));
        case 'sequence':
          return this.#sequence(node.items, phase);
        case 'repeat':
          return this.#repeat(node, phase);
        default:
          return new Map([[phase, EMPTY]]);
      }
    });
  }

  #use(use: Use, phase: Phase): Exits<Phase> {
    const { gap, targets = [] } = phase.steps.get(use) ?? {};
    const endings = new Map<Phase, number[]>();
    targets.forEach((to, index) => to && cached(endings, this.#phaseOf(to), () => []).push(index));
    const gaps = gap ? [...this.#speller.gapsBefore(use.rule, gap)] : [];
    const spelt = (indexes: number[]): Expression[] =>
      gaps.map(([barred, ignored]) => {
        if (use === END) return ignored;
        const isWhole = indexes.length === targets.length && use.rule.role !== 'lazy';
        const texts = this.#speller.texts(use.rule, isWhole ? undefined : indexes, barred);
        return texts === NOTHING ? NOTHING : sequence([ignored, { ...texts, span: use.span }]);
      });
    return joinExits(Array.from(endings, ([exit, indexes]) => [exit, choice(spelt(indexes))]));
  }

  #sequence(items: readonly Expression[], phase: Phase): Exits<Phase> {
    let read: Exits<Phase> = new Map([[phase, EMPTY]]);
    /** What comes before all of `read`. Keeping it apart keeps long rules flat. */
    const settled: Expression[] = [];
    for (const item of items) {
      if (read.size === 1) {
        const [[only, texts]] = read;
        settled.push(texts);
        read.set(only, EMPTY);
      }
      read = joinExits(
        [...read].flatMap(([from, before]) =>
          Array.from(this.#through(item, from), ([to, texts]): [Phase, Expression] => [
            to,
            sequence([before, texts]),
          ]),
        ),
      );
    }
    return new Map(Array.from(read, ([exit, texts]) => [exit, sequence([...settled, texts])]));
  }

  #repeat(node: Repeat, phase: Phase): Exits<Phase> {
    const { item, min, max } = node;
    const round = this.#through(item, phase);
    if ([...round.keys()].every((exit) => exit === phase))
      return joinExits([[phase, repeat(round.get(phase) ?? NOTHING, min, max)]]);
    if (max === 1) return joinExits([[phase, EMPTY], ...round]);
    if (min === 0 && max === Infinity) {
      const paths = pathsFrom(
        phase,
        (from) => this.#through(item, from),
        (steps) => this.#effort.spend(steps),
      );
      return new Map(Array.from(paths, ([exit, texts]) => [exit, tidied(texts)]));
    }
    // The first round is taken apart. The others are a rule, since there may be too many to nest.
    const rounds = cached(this.#laterRounds, node, () => {
      this.#effort.spend(200);
      const rest = repeat(item, Math.max(0, min - 1), max - 1);
      const name = this.#current?.rule.name ?? '';
      const some = sequence([item, min <= 1 && max === Infinity ? rest : reference({ name, body: rest })]);
      return min === 0 ? optional(some) : some;
    });
    return this.#through(rounds, phase);
  }
}
