import { choice, optional, repeat, sequence } from '../../../ir/build.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import { NONE, plainlyImplies, type Formula } from '../values/formula.ts';
import { propertyOf, type ObjectShape } from '../values/objects.ts';
import type { KeyRegion } from './key-regions.ts';
import type { Layout } from './layout.ts';
import { member, type Keys, type ObjectPlan } from './object-plan.ts';
import type { ValueWriter } from './value-writer.ts';

/** How far an object has been written. */
interface Progress {
  /** The keys before this index are behind us, and so are those whose bit is set in `used`. */
  index: number;
  used: bigint;
  /** Stops rising where no bound can tell the difference. */
  count: number;
  /** The indices of the excluded shapes that the object still fits. It may end only once it fits none. */
  fitting: readonly number[];
  /** Whether undeclared keys may still come. */
  open: boolean;
}

/** Some of a key's values, and the excluded shapes that still fit after them. */
interface Outcome {
  value: Formula;
  fitting: readonly number[];
}

function keyOf({ index, used, count, fitting, open }: Progress): string {
  return `${index} ${used} ${count} ${fitting} ${open}`;
}

/** Writes the members of the objects of one shape, as an automaton over their keys in one order. */
export class MemberWriter {
  readonly #valueWriter: ValueWriter;
  readonly #shape: ObjectShape;
  readonly #layout: Layout;
  readonly #name: string;
  readonly #keys: Keys;
  readonly #regions: KeyRegion[];
  /** For the shape, and for each excluded one: the indices of the keys that it requires. */
  readonly #required: number[];
  readonly #requiredToFit: number[][];
  readonly #highestCount: number;
  readonly #start: Progress;
  /** What may come before a declared key. */
  readonly #gap: Expression;
  readonly #ordered = new Map<string, Expression>();
  readonly #unordered = new Map<string, Expression>();
  readonly #shared = new Map<object, Map<unknown, Expression>>();

  constructor({ valueWriter, shape, layout, name, regions, gap }: ObjectPlan, keys: Keys) {
    this.#valueWriter = valueWriter;
    this.#shape = shape;
    this.#layout = layout;
    this.#name = name;
    this.#keys = keys;
    this.#regions = regions;
    this.#gap = gap;

    const indicesRequiredBy = ({ properties }: ObjectShape): number[] =>
      [...keys.keys()].filter((index) => properties.get(keys[index][0])?.required);
    this.#required = indicesRequiredBy(shape);
    this.#requiredToFit = shape.excluded.map(indicesRequiredBy);
    const most = regions.length > 0 ? Infinity : keys.length;
    this.#highestCount = [shape, ...shape.excluded].reduce(
      (count, { min, max }) => Math.max(count, min, max < most ? max + 1 : 0),
      0,
    );
    // An excluded shape cannot fit if it requires a key that is never written.
    const canFit = (index: number): boolean =>
      [...shape.excluded[index].properties.values()].filter(({ required }) => required).length ===
      this.#requiredToFit[index].length;
    this.#start = {
      index: 0,
      used: 0n,
      count: 0,
      fitting: [...shape.excluded.keys()].filter(canFit),
      open: true,
    };
  }

  get mayBeEmpty(): boolean {
    return this.#mayEnd(this.#start);
  }

  inOrder(): Expression {
    return this.#afterGap(this.#start);
  }

  inAnyOrder(): Expression {
    return this.#inAnyOrder(this.#start);
  }

  #isAhead({ index, used }: Progress, key: number): boolean {
    return key >= index && (used === 0n || ((used >> BigInt(key)) & 1n) === 0n);
  }

  #mayEnd(progress: Progress): boolean {
    const { count, fitting } = progress;
    const lacksOneOf = (keys: number[]): boolean =>
      keys.findLast((key) => this.#isAhead(progress, key)) !== undefined;
    const escapes = (index: number): boolean => {
      const { min, max } = this.#shape.excluded[index];
      return count < min || count > max || lacksOneOf(this.#requiredToFit[index]);
    };
    return count >= this.#shape.min && !lacksOneOf(this.#required) && fitting.every(escapes);
  }

  #memoise(known: Map<string, Expression>, progress: Progress, create: () => Expression): Expression {
    if (progress.count >= this.#shape.max) return NOTHING;
    const key = keyOf(progress);
    let members = known.get(key);
    if (!members) known.set(key, (members = create()));
    return members;
  }

  /** One or more members: the declared keys in their order, then any others. */
  #inOrder(progress: Progress): Expression {
    const { index, fitting } = progress;
    if (index === this.#keys.length && this.#regions.length === 0) return NOTHING;
    return this.#memoise(this.#ordered, progress, () =>
      this.#valueWriter.rule(
        `${this.#name}-${this.#keys[index]?.[0] ?? 'others'}`,
        () => {
          if (index === this.#keys.length) return this.#lastMembers(progress);
          const passed = { ...progress, index: index + 1 };
          if (!this.#isAhead(progress, index)) return this.#inOrder(passed);
          const [key, { required }] = this.#keys[index];
          const present = this.#declared(index, passed, this.#afterGap);
          if (required) return present;
          const stillFitting = fitting.filter(
            (other) => !this.#shape.excluded[other].properties.get(key)?.required,
          );
          return choice([present, this.#inOrder({ ...passed, fitting: stillFitting })]);
        },
        index > 0 && index === this.#keys.length,
      ),
    );
  }

  readonly #afterGap = (progress: Progress): Expression => {
    const members = this.#inOrder(progress);
    return progress.index < this.#keys.length ? sequence([this.#gap, members]) : members;
  };

  #lastMembers(progress: Progress): Expression {
    const { count, fitting, open } = progress;
    if (fitting.length > 0 || !open) {
      const conditions = this.#regions.flatMap(({ value, excludedValues }) =>
        fitting
          .map((index) => excludedValues[index])
          .filter((other) => other !== NONE && !plainlyImplies(value, other)),
      );
      const { reader } = this.#valueWriter;
      if (new Set(conditions).size > 1) {
        reader.report.unsupported(
          this.#shape.excluded[fitting[0]].othersOrigin ?? reader.here,
          'telling the branches apart takes several undeclared keys, which could repeat each other.',
        );
      }
      return this.#undeclared(progress, (next) => this.#inOrder(next));
    }
    const other = choice(this.#regions.map(({ keys, value }) => this.#member(keys, value)));
    const others = repeat(
      sequence([this.#layout.separator, other]),
      Math.max(this.#shape.min - count - 1, 0),
      this.#shape.max - count - 1,
    );
    return sequence([other, others]);
  }

  /** One or more members in any order. There is a state for each subset of the keys, so each is built on demand. */
  #inAnyOrder(progress: Progress): Expression {
    const more = (next: Progress): Expression => this.#inAnyOrder(next);
    const ahead = (): number[] => [...this.#keys.keys()].filter((key) => this.#isAhead(progress, key));
    const declared = (key: number): Expression =>
      this.#declared(key, { ...progress, used: progress.used | (1n << BigInt(key)) }, more);
    const build = (): Expression => choice([...ahead().map(declared), this.#undeclared(progress, more)]);
    return this.#memoise(this.#unordered, progress, () => {
      const { report, here } = this.#valueWriter.reader;
      report.spend(this.#keys.length >> 1, here);
      if (progress.fitting.length > 0 || this.#highestCount > 0)
        return this.#valueWriter.later(this.#inOrder(progress), build);
      // With no counts or exclusions, it is enough that the required keys, or else some one key, can have values.
      const valueOf = (value: Formula): Expression =>
        this.#valueWriter.value(value, this.#layout.inner('object'));
      const properties = ahead().map((key) => this.#keys[key][1]);
      // Spelt out in full, because closing in time takes the stand-in's length for the way to the end.
      const required = ahead()
        .map((key) => this.#keys[key])
        .filter(([, property]) => property.required)
        .flatMap(([key, { value }]) => [this.#layout.separator, this.#member(key, value)])
        .slice(1);
      const some = (): Expression =>
        choice([...properties, ...(progress.open ? this.#regions : [])].map(({ value }) => valueOf(value)));
      return this.#valueWriter.later(required.length > 0 ? sequence(required) : some(), build);
    });
  }

  #declared(index: number, after: Progress, more: (next: Progress) => Expression): Expression {
    const [key, { value }] = this.#keys[index];
    const asked = (other: number): Formula =>
      propertyOf(this.#valueWriter.reader, this.#shape.excluded[other], key).value;
    return choice(
      this.#outcomes(value, after.fitting, asked).map((outcome) =>
        this.#then(this.#member(key, outcome.value), { ...after, fitting: outcome.fitting }, more),
      ),
    );
  }

  /** A key that escapes an exclusion by its value is the last undeclared one, so that no repeat of it can undo that. */
  #undeclared(progress: Progress, more: (next: Progress) => Expression): Expression {
    if (!progress.open) return NOTHING;
    return choice(
      this.#regions.flatMap(({ keys, value, excludedValues }) =>
        this.#outcomes(value, progress.fitting, (other) => excludedValues[other]).map((outcome) =>
          this.#then(
            this.#member(keys, outcome.value),
            { ...progress, fitting: outcome.fitting, open: outcome.value === value },
            more,
          ),
        ),
      ),
    );
  }

  #outcomes(value: Formula, fitting: readonly number[], asked: (other: number) => Formula): Outcome[] {
    const { reader } = this.#valueWriter;
    const { formulas } = reader;
    let outcomes: Outcome[] = [{ value, fitting }];
    for (const condition of new Set(fitting.map(asked))) {
      outcomes = outcomes.flatMap((outcome) => {
        reader.report.spend(1, reader.here);
        if (plainlyImplies(outcome.value, condition)) return [outcome];
        const escaped = outcome.fitting.filter((other) => asked(other) !== condition);
        if (reader.isEmpty(formulas.and(outcome.value, condition)))
          return [{ value: outcome.value, fitting: escaped }];
        const failing = formulas.and(outcome.value, formulas.not(condition));
        return reader.isEmpty(failing) ? [outcome] : [outcome, { value: failing, fitting: escaped }];
      });
    }
    return outcomes;
  }

  #member(key: string | Expression, value: Formula): Expression {
    return this.#share(value, key, () => member(this.#valueWriter, this.#layout, key, value));
  }

  #then(first: Expression, progress: Progress, more: (next: Progress) => Expression): Expression {
    if (first === NOTHING) return first;
    const next = { ...progress, count: Math.min(progress.count + 1, this.#highestCount) };
    const create = (): Expression => {
      const rest = sequence([this.#layout.separator, more(next)]);
      return this.#mayEnd(next) ? optional(rest) : rest;
    };
    return sequence([first, this.#share(more, keyOf(next), create)]);
  }

  /** Under exclusions, many ways through the keys have the same members, and the same things after them. */
  #share(owner: object, key: unknown, create: () => Expression): Expression {
    if (this.#shape.excluded.length === 0) return create();
    const known = this.#shared.get(owner) ?? new Map<unknown, Expression>();
    if (!known.has(key)) this.#shared.set(owner, known.set(key, create()));
    return known.get(key) as Expression;
  }
}
