import { choice, optional, sequence } from '../../../ir/build.ts';
import {
  EMPTY,
  NOTHING,
  type Deferred,
  type Expression,
  type MenuChoices,
  type OtherChoice,
} from '../../../ir/expression.ts';
import { mapList } from '../../../ir/list-of.ts';
import { deferMenu } from '../../../ir/menu-expansion.ts';
import { MemberMenu, type MenuWriter } from './member-menu.ts';
import { MemberWriter } from './members.ts';
import { member, type ObjectPlan } from './object-plan.ts';
import { ProgressRules } from './progress.ts';
import { WrittenKeys } from './written-keys.ts';

/** Outputs reach ever more subsets of the keys. Forgetting them costs only the sharing of equal states. */
const MOST_MENUS_KEPT = 10_000;

/**
 * Writes members whose keys have no one order. There is a state for each subset of the keys, so each is built on
 * demand, as a menu over one list of members.
 */
export class UnorderedMemberWriter implements MenuWriter {
  readonly #plan: ObjectPlan;
  readonly #rules: ProgressRules;
  readonly #keepsRequiredInOrder: boolean;
  readonly members: Expression[];
  /** Each required member after its separator, by the index of its key. */
  readonly #laterMembers = new Map<number, Expression>();
  /** By their hashes. */
  readonly #menus = new Map<number, MemberMenu[]>();
  /** By the excluded shapes that still fit. */
  readonly #tellingKeys = new Map<string, { indices: number[]; idle: bigint }>();
  #orderedWriter: MemberWriter | undefined;
  #undeclaredMembers: Expression | undefined;

  constructor(plan: ObjectPlan, keepsRequiredInOrder: boolean) {
    const { valueWriter, layout, keys, name } = plan;
    this.#plan = plan;
    this.#rules = new ProgressRules(plan, keys);
    this.#keepsRequiredInOrder = keepsRequiredInOrder;
    this.members = mapList(keys, ([key, { value }]) => member(valueWriter, layout, key, value));
    for (const index of this.#rules.required) {
      const later = sequence([layout.separator, this.members[index]]);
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
    const start = (): WrittenKeys => WrittenKeys.start(this.#rules.start, keys.length);
    const part = deferMenu(standIn, () => new MemberMenu(this, start(), EMPTY, standIn));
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
    const optionals = this.members.filter((_, index) => !keys[index][1].required);
    const extra = valueWriter.rule(name, () => choice([...optionals, this.#undeclared]));
    if (required.length === 0) return extra;
    const later = [...this.#laterMembers.values()].slice(1);
    return sequence([this.members[required[0]], ...later, optional(sequence([layout.separator, extra]))]);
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

  choicesAfter(written: WrittenKeys): MenuChoices {
    return this.#plan.valueWriter.afterwards(() => {
      const isOffered = this.#offeredAfter(written);
      const others = this.#undeclaredAfter(written);
      if (written.fitting.length > 0) this.#setTellingKeysApart(written, isOffered, others);
      return { isOffered, others };
    });
  }

  #offeredAfter(written: WrittenKeys): Uint8Array {
    const { shape } = this.#plan;
    const isOffered = written.isUnused.slice();
    if (shape.max === Infinity && !this.#keepsRequiredInOrder) return isOffered;
    const required = this.#requiredAhead(written);
    if (written.count + required.length >= shape.max) {
      isOffered.fill(0);
      for (const key of required) isOffered[key] = 1;
    }
    if (this.#keepsRequiredInOrder) for (const key of required.slice(1)) isOffered[key] = 0;
    return isOffered;
  }

  /** What follows such a key depends on its value. */
  #setTellingKeysApart(written: WrittenKeys, isOffered: Uint8Array, others: OtherChoice[]): void {
    const { valueWriter, layout, keys } = this.#plan;
    for (const key of this.#telling(written).indices) {
      if (!isOffered[key]) continue;
      isOffered[key] = 0;
      for (const { value, fitting } of this.#rules.outcomesOfKey(key, written.fitting)) {
        const next = this.menuAfter(this.withKey(written, key, fitting));
        others.push({ member: member(valueWriter, layout, keys[key][0], value), next });
      }
    }
  }

  #undeclaredAfter(written: WrittenKeys): OtherChoice[] {
    const { valueWriter, shape, layout, regions } = this.#plan;
    const others: OtherChoice[] = [];
    if (regions.length === 0 || !written.open || written.count >= shape.max) return others;
    const count = this.#rules.countAfter(written.count);
    if (written.fitting.length === 0) {
      others.push({ member: this.#undeclared, next: this.menuAfter(written.withUndeclared(count)) });
      return others;
    }
    for (const { keyText, value, excludedValues } of regions) {
      for (const outcome of this.#rules.outcomes(value, written.fitting, (other) => excludedValues[other])) {
        const after = written.withUndeclared(count, outcome.fitting, this.#rules.staysOpen(value, outcome));
        others.push({
          member: member(valueWriter, layout, keyText, outcome.value),
          next: this.menuAfter(after),
        });
      }
    }
    return others;
  }

  withKey(written: WrittenKeys, key: number, fitting = written.fitting): WrittenKeys {
    return written.withKey(key, this.#rules.countAfter(written.count), fitting);
  }

  /** All that may follow a member. */
  menuAfter(written: WrittenKeys): MemberMenu {
    if (this.#menus.size === MOST_MENUS_KEPT) this.#menus.clear();
    let alike = this.#menus.get(written.hash);
    if (!alike) this.#menus.set(written.hash, (alike = []));
    for (let i = 0; i < alike.length; i++) if (alike[i].written.equals(written)) return alike[i];
    const menu = new MemberMenu(this, written, this.#plan.layout.separator);
    alike.push(menu);
    return menu;
  }

  mayEndAfter(written: WrittenKeys): boolean {
    if (written.fitting.length > 0) return this.#rules.mayEnd(written);
    const { required } = this.#rules;
    for (let i = 0; i < required.length; i++) if (written.isUnused[required[i]]) return false;
    return written.count >= this.#plan.shape.min;
  }

  /** Some of what may follow a member, with the shortest texts among them. */
  leastAfter(written: WrittenKeys): Expression {
    const { valueWriter, shape, layout } = this.#plan;
    const required = this.#requiredAhead(written);
    const count = written.count + required.length;
    if (count > shape.max) return NOTHING;
    if (written.fitting.length === 0 && count >= shape.min)
      return sequence(required.map((key) => this.#laterMembers.get(key) as Expression));
    if (this.mayEndAfter(written)) return EMPTY;
    return valueWriter.afterwards(() => {
      // Idle keys bring the end no nearer, and without them many states have the same way there.
      const used = count < shape.min ? written.used : written.used | this.#telling(written).idle;
      const progress = { index: 0, used, count: written.count, fitting: written.fitting, open: written.open };
      return sequence([layout.separator, this.#ordered.inOrder(progress)]);
    });
  }

  /** Whether the least that follows a key is the same for all the optional keys that may come next. */
  isAlikeAfter(written: WrittenKeys, key: number): boolean {
    const { shape, keys } = this.#plan;
    return (
      !keys[key][1].required &&
      (shape.min <= 1 || written.count + this.#requiredAhead(written).length + 1 >= shape.min)
    );
  }

  #requiredAhead({ isUnused }: WrittenKeys): number[] {
    return this.#rules.required.filter((key) => isUnused[key]);
  }

  /** The keys that bear on an exclusion, and as bits, the optional ones that do not. */
  #telling({ fitting }: WrittenKeys): { indices: number[]; idle: bigint } {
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
