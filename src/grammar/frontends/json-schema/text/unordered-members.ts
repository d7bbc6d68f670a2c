import { choice, deferred, optional, sequence } from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Deferred, type Expression, type Menu } from '../../../ir/expression.ts';
import { MemberWriter } from './members.ts';
import { member, type ObjectPlan } from './object-plan.ts';
import { keyOf, ProgressRules, type Progress } from './progress.ts';

/** Outputs reach ever more subsets of the keys. Forgetting them costs only the sharing of equal states. */
const MOST_STATES_KEPT = 10_000;

interface State extends Progress {
  /** What `used` holds, but quick to scan: 1 for each key that has not been written. */
  readonly isUnused: Uint8Array;
}

/**
 * Writes members whose keys have no one order. There is a state for each subset of the keys, so each is built on
 * demand, as a menu over one list of members.
 */
export class UnorderedMemberWriter {
  readonly #plan: ObjectPlan;
  readonly #rules: ProgressRules;
  readonly #keepsRequiredInOrder: boolean;
  readonly #members: Expression[];
  /** Each required member after its separator, by the index of its key. */
  readonly #laterMembers = new Map<number, Expression>();
  readonly #states = new Map<string, Deferred>();
  /** By the excluded shapes that still fit. */
  readonly #tellingKeys = new Map<string, { indices: number[]; idle: bigint }>();
  #orderedWriter: MemberWriter | undefined;
  #undeclaredMembers: Expression | undefined;

  constructor(plan: ObjectPlan, keepsRequiredInOrder: boolean) {
    const { valueWriter, layout, keys, name } = plan;
    this.#plan = plan;
    this.#rules = new ProgressRules(plan, keys);
    this.#keepsRequiredInOrder = keepsRequiredInOrder;
    this.#members = keys.map(([key, { value }]) => member(valueWriter, layout, key, value));
    for (const index of this.#rules.required) {
      const later = sequence([layout.separator, this.#members[index]]);
      this.#laterMembers.set(
        index,
        valueWriter.rule(name, () => later),
      );
    }
  }

  get mayBeEmpty(): boolean {
    return this.#rules.mayEnd(this.#rules.start);
  }

  /** One or more members. `inOrder` is what samples and exports show of them. */
  write(inOrder?: () => Expression): Expression {
    const { valueWriter, keys } = this.#plan;
    const standIn = this.#firstMembers();
    if (standIn === NOTHING) return standIn;
    const start = (): State => ({ ...this.#rules.start, isUnused: new Uint8Array(keys.length).fill(1) });
    const part = this.#defer(standIn, start, EMPTY);
    if (inOrder) {
      const ordered = valueWriter.later(standIn, inOrder) as Deferred;
      part.inOrder = ordered.expand;
    }
    return part;
  }

  /** Among them are the shortest objects, and every member, so that whatever must be refused is met now. */
  #firstMembers(): Expression {
    const { valueWriter, shape, layout, name, keys } = this.#plan;
    const { start, required } = this.#rules;
    if (start.fitting.length > 0 || shape.min > Math.max(required.length, 1) || shape.max <= required.length)
      return this.#ordered.inOrder();
    const optionals = this.#members.filter((_, index) => !keys[index][1].required);
    const extra = valueWriter.rule(name, () => choice([...optionals, this.#undeclared]));
    if (required.length === 0) return extra;
    const later = [...this.#laterMembers.values()].slice(1);
    return sequence([this.#members[required[0]], ...later, optional(sequence([layout.separator, extra]))]);
  }

  get #ordered(): MemberWriter {
    return (this.#orderedWriter ??= new MemberWriter(this.#plan, this.#plan.keys));
  }

  get #undeclared(): Expression {
    const { valueWriter, layout, regions } = this.#plan;
    return (this.#undeclaredMembers ??= choice(
      regions.map(({ keyText, value }) => member(valueWriter, layout, keyText, value)),
    ));
  }

  #defer(standIn: Expression, state: () => State, lead: Expression): Deferred {
    const { valueWriter } = this.#plan;
    const menu = (): Menu => valueWriter.afterwards(() => this.#menu(state(), lead));
    const part = deferred(standIn, () => {
      const { options, isOffered, after, others } = menu();
      part.steps = options.length;
      const offered = options.flatMap((option, index) =>
        isOffered[index] ? sequence([option, after(index)]) : [],
      );
      const members = sequence([lead, choice([...offered, others])]);
      return standIn === EMPTY ? optional(members) : members;
    });
    part.menu = menu;
    return part;
  }

  #menu(state: State, lead: Expression): Menu {
    const { valueWriter, shape, layout, keys } = this.#plan;
    const required = this.#requiredAhead(state);
    const isOffered = state.isUnused.slice();
    if (state.count + required.length >= shape.max) {
      isOffered.fill(0);
      for (const index of required) isOffered[index] = 1;
    }
    if (this.#keepsRequiredInOrder) for (const index of required.slice(1)) isOffered[index] = 0;

    const others = [this.#undeclaredAt(state)];
    for (const index of state.fitting.length > 0 ? this.#telling(state).indices : []) {
      if (!isOffered[index]) continue;
      isOffered[index] = 0;
      for (const { value, fitting } of this.#rules.outcomesOfKey(index, state.fitting)) {
        const next = this.#after(this.#written(state, index, fitting));
        others.push(sequence([member(valueWriter, layout, keys[index][0], value), next]));
      }
    }

    const least = (index: number): Expression =>
      valueWriter.afterwards(() => this.#leastAfter(this.#written(state, index)));
    let afterOptional: Expression | undefined;
    const areOptionalsAlike = state.count + required.length + 1 >= shape.min;
    return {
      lead,
      options: this.#members,
      isOffered,
      others: choice(others),
      after: (index) => valueWriter.afterwards(() => this.#after(this.#written(state, index))),
      leastAfter: (index) =>
        areOptionalsAlike && !keys[index][1].required ? (afterOptional ??= least(index)) : least(index),
    };
  }

  #undeclaredAt(state: State): Expression {
    const { valueWriter, shape, layout, regions } = this.#plan;
    if (regions.length === 0 || !state.open || state.count >= shape.max) return NOTHING;
    const count = this.#rules.countAfter(state);
    const next = count === state.count ? state : { ...state, count };
    if (state.fitting.length === 0) return sequence([this.#undeclared, this.#after(next)]);
    return choice(
      regions.flatMap(({ keyText, value, excludedValues }) =>
        this.#rules
          .outcomes(value, state.fitting, (other) => excludedValues[other])
          .map((outcome) =>
            sequence([
              member(valueWriter, layout, keyText, outcome.value),
              this.#after({ ...next, fitting: outcome.fitting, open: this.#rules.staysOpen(value, outcome) }),
            ]),
          ),
      ),
    );
  }

  #written(state: State, key: number, fitting = state.fitting): State {
    const isUnused = state.isUnused.slice();
    isUnused[key] = 0;
    const used = state.used | (1n << BigInt(key));
    return { index: 0, used, count: this.#rules.countAfter(state), fitting, open: state.open, isUnused };
  }

  #requiredAhead({ isUnused }: State): number[] {
    return this.#rules.required.filter((index) => isUnused[index]);
  }

  /** All that may follow a member. */
  #after(state: State): Deferred {
    const key = keyOf(state);
    let part = this.#states.get(key);
    if (part) return part;
    if (this.#states.size === MOST_STATES_KEPT) this.#states.clear();
    part = this.#defer(this.#leastAfter(state), () => state, this.#plan.layout.separator);
    this.#states.set(key, part);
    return part;
  }

  /** Some of what may follow a member, with the shortest texts among them. */
  #leastAfter(state: State): Expression {
    const { shape, layout } = this.#plan;
    const required = this.#requiredAhead(state);
    const count = state.count + required.length;
    if (count > shape.max) return NOTHING;
    if (state.fitting.length === 0 && count >= shape.min)
      return sequence(required.map((index) => this.#laterMembers.get(index) as Expression));
    if (this.#rules.mayEnd(state)) return EMPTY;
    // Idle keys bring the end no nearer, and without them many states have the same way there.
    const used = count < shape.min ? state.used : state.used | this.#telling(state).idle;
    return sequence([layout.separator, this.#ordered.inOrder({ ...state, used })]);
  }

  /** The keys that bear on an exclusion, and as bits, the optional ones that do not. */
  #telling({ fitting }: State): { indices: number[]; idle: bigint } {
    let telling = this.#tellingKeys.get(`${fitting}`);
    if (telling) return telling;
    const { shape, keys } = this.#plan;
    const excluded = fitting.map((index) => shape.excluded[index]);
    const countsTell = shape.max < Infinity || excluded.some(({ min, max }) => min > 0 || max < Infinity);
    const tells = (index: number): boolean =>
      countsTell ||
      excluded.some(({ properties }) => properties.get(keys[index][0])?.required) ||
      this.#rules.outcomesOfKey(index, fitting).some((outcome) => outcome.fitting.length < fitting.length);
    telling = { indices: [], idle: 0n };
    for (let index = 0; index < keys.length && fitting.length > 0; index++) {
      if (tells(index)) telling.indices.push(index);
      else if (!keys[index][1].required) telling.idle |= 1n << BigInt(index);
    }
    this.#tellingKeys.set(`${fitting}`, telling);
    return telling;
  }
}
