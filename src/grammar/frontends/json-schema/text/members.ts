import { choice, optional, repeat, sequence } from '../../../ir/build.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import type { Formula } from '../values/formula.ts';
import type { ObjectShape } from '../values/objects.ts';
import { valueConditions } from './key-regions.ts';
import type { Layout } from './layout.ts';
import { member, type Keys, type ObjectPlan, type SpeltRegion } from './object-plan.ts';
import { isAhead, keyOf, ProgressRules, type Progress } from './progress.ts';
import type { ValueWriter } from './value-writer.ts';

/** Writes the members of the objects of one shape, as an automaton over their keys in one order. */
export class MemberWriter {
  readonly #valueWriter: ValueWriter;
  readonly #shape: ObjectShape;
  readonly #layout: Layout;
  readonly #name: string;
  readonly #keys: Keys;
  readonly #regions: SpeltRegion[];
  readonly #rules: ProgressRules;
  /** What may come before a declared key. */
  readonly #gap: Expression;
  readonly #ordered = new Map<string, Expression>();
  readonly #shared = new Map<object, Map<unknown, Expression>>();
  #needsSeveralKeys = false;

  constructor(plan: ObjectPlan, keys: Keys) {
    this.#valueWriter = plan.valueWriter;
    this.#shape = plan.shape;
    this.#layout = plan.layout;
    this.#name = plan.name;
    this.#keys = keys;
    this.#regions = plan.regions;
    this.#gap = plan.gap;
    this.#rules = new ProgressRules(plan, keys);
  }

  /** Whether two undeclared keys may have to escape exclusions by their values. It is known once the rules are built. */
  get needsSeveralKeys(): boolean {
    return this.#needsSeveralKeys;
  }

  get mayBeEmpty(): boolean {
    return this.#rules.mayEnd(this.#rules.start);
  }

  /** One or more members: the declared keys that are still ahead in their order, then any others. */
  inOrder(progress = this.#rules.start): Expression {
    return this.#afterGap(progress);
  }

  #inOrder(from: Progress): Expression {
    let { index } = from;
    while (index < this.#keys.length && !isAhead(from, index)) index++;
    if (index === this.#keys.length && this.#regions.length === 0) return NOTHING;
    if (from.count >= this.#shape.max) return NOTHING;
    // Forgetting the keys that are behind us lets more ways meet.
    const progress = { ...from, index, used: from.used && (from.used >> BigInt(index)) << BigInt(index) };
    const key = keyOf(progress);
    let members = this.#ordered.get(key);
    if (members) return members;
    const isLast = index === this.#keys.length;
    members = this.#valueWriter.rule(
      `${this.#name}-${this.#keys[index]?.[0] ?? 'others'}`,
      () => (isLast ? this.#lastMembers(progress) : this.#fromKey(progress)),
      index > 0 && isLast,
    );
    this.#ordered.set(key, members);
    return members;
  }

  #fromKey(progress: Progress): Expression {
    const { index, fitting } = progress;
    const passed = { ...progress, index: index + 1 };
    const [key, { required }] = this.#keys[index];
    const present = choice(
      this.#rules
        .outcomesOfKey(index, fitting)
        .map((outcome) =>
          this.#then(this.#member(key, outcome.value), { ...passed, fitting: outcome.fitting }),
        ),
    );
    if (required) return present;
    const stillFitting = fitting.filter(
      (other) => !this.#shape.excluded[other].properties.get(key)?.required,
    );
    return choice([present, this.#inOrder({ ...passed, fitting: stillFitting })]);
  }

  #afterGap(progress: Progress): Expression {
    const members = this.#inOrder(progress);
    return progress.index < this.#keys.length ? sequence([this.#gap, members]) : members;
  }

  #lastMembers(progress: Progress): Expression {
    const { count, fitting, open } = progress;
    if (fitting.length > 0 || !open) {
      this.#needsSeveralKeys ||= valueConditions(this.#regions, fitting).size > 1;
      return this.#undeclared(progress);
    }
    const other = choice(this.#regions.map(({ keyText, value }) => this.#member(keyText, value)));
    const others = repeat(
      sequence([this.#layout.separator, other]),
      Math.max(this.#shape.min - count - 1, 0),
      this.#shape.max - count - 1,
    );
    return sequence([other, others]);
  }

  #undeclared(progress: Progress): Expression {
    if (!progress.open) return NOTHING;
    return choice(
      this.#regions.flatMap(({ keyText, value, excludedValues }) =>
        this.#rules
          .outcomes(value, progress.fitting, (other) => excludedValues[other])
          .map((outcome) =>
            this.#then(this.#member(keyText, outcome.value), {
              ...progress,
              fitting: outcome.fitting,
              open: this.#rules.staysOpen(value, outcome),
            }),
          ),
      ),
    );
  }

  #member(key: string | Expression, value: Formula): Expression {
    return this.#share(value, key, () => member(this.#valueWriter, this.#layout, key, value));
  }

  #then(first: Expression, progress: Progress): Expression {
    if (first === NOTHING) return first;
    const next = { ...progress, count: this.#rules.countAfter(progress.count) };
    const create = (): Expression => {
      const rest = sequence([this.#layout.separator, this.#afterGap(next)]);
      return this.#rules.mayEnd(next) ? optional(rest) : rest;
    };
    return sequence([first, this.#share(this, keyOf(next), create)]);
  }

  /** Under exclusions, many ways through the keys have the same members, and the same things after them. */
  #share(owner: object, key: unknown, create: () => Expression): Expression {
    if (this.#shape.excluded.length === 0) return create();
    const known = this.#shared.get(owner) ?? new Map<unknown, Expression>();
    if (!known.has(key)) this.#shared.set(owner, known.set(key, create()));
    return known.get(key) as Expression;
  }
}
