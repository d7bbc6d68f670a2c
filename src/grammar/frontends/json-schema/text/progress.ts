import { plainlyImplies, type Formula } from '../values/formula.ts';
import { propertyOf, type ObjectShape } from '../values/objects.ts';
import type { Keys, ObjectPlan } from './object-plan.ts';

/** How far an object has been written. */
export interface Progress {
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
export interface Outcome {
  value: Formula;
  fitting: readonly number[];
}

export function keyOf({ index, used, count, fitting, open }: Progress): string {
  return `${index} ${used.toString(32)} ${count} ${fitting} ${open}`;
}

export function isAhead({ index, used }: Progress, key: number): boolean {
  return key >= index && (used === 0n || ((used >> BigInt(key)) & 1n) === 0n);
}

/** How members change an object's progress, in whatever order they come, and when it may end. */
export class ProgressRules {
  readonly start: Progress;
  /** The indices of the keys that the shape requires. */
  readonly required: readonly number[];
  readonly #plan: ObjectPlan;
  readonly #keys: Keys;
  /** The same for each excluded shape. */
  readonly #requiredToFit: number[][];
  readonly #highestCount: number;

  constructor(plan: ObjectPlan, keys: Keys) {
    const { shape, regions } = plan;
    this.#plan = plan;
    this.#keys = keys;
    const indicesRequiredBy = ({ properties }: ObjectShape): number[] =>
      [...keys.keys()].filter((index) => properties.get(keys[index][0])?.required);
    this.required = indicesRequiredBy(shape);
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
    this.start = {
      index: 0,
      used: 0n,
      count: 0,
      fitting: [...shape.excluded.keys()].filter(canFit),
      open: true,
    };
  }

  mayEnd(progress: Progress): boolean {
    const { shape } = this.#plan;
    const { count, fitting } = progress;
    const lacksOneOf = (keys: readonly number[]): boolean =>
      keys.findLast((key) => isAhead(progress, key)) !== undefined;
    const escapes = (index: number): boolean => {
      const { min, max } = shape.excluded[index];
      return count < min || count > max || lacksOneOf(this.#requiredToFit[index]);
    };
    return count >= shape.min && !lacksOneOf(this.required) && fitting.every(escapes);
  }

  /** With one more member. */
  countAfter(count: number): number {
    return Math.min(count + 1, this.#highestCount);
  }

  /** Where keys may repeat, one that escapes an exclusion by its value is the last undeclared one, or a repeat could undo that. */
  staysOpen(value: Formula, outcome: Outcome): boolean {
    return !this.#plan.mayRepeatKeys || outcome.value === value;
  }

  outcomesOfKey(index: number, fitting: readonly number[]): Outcome[] {
    const { valueWriter, shape } = this.#plan;
    const [key, { value }] = this.#keys[index];
    const asked = (other: number): Formula =>
      propertyOf(valueWriter.reader, shape.excluded[other], key).value;
    return this.outcomes(value, fitting, asked);
  }

  /** `asked` is what an excluded shape asks of the value. */
  outcomes(value: Formula, fitting: readonly number[], asked: (other: number) => Formula): Outcome[] {
    const { reader } = this.#plan.valueWriter;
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
}
