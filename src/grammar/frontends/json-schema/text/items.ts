import { choice, distinct, optional, repeat, sequence } from '../../../ir/build.ts';
import { NOTHING, type Domain, type Expression } from '../../../ir/expression.ts';
import { LIMITS } from '../../../ir/limits.ts';
import type { Json } from '../document/json.ts';
import { itemOf, type ArrayShape } from '../values/arrays.ts';
import { ANY, NONE, type Formula } from '../values/formula.ts';
import type { Layout } from './layout.ts';
import { RULE_WORK, type ValueWriter } from './value-writer.ts';

/** How items are kept from repeating. */
export interface Apart {
  /** The states remember which of these have been used. */
  listed: readonly Json[];
  /** The remaining values. The matcher remembers those, as being from `domain`. */
  others: Formula;
  domain?: Domain;
}

const MAY_REPEAT: Apart = { listed: [], others: ANY };

/** How far an array has been written. Counts stop rising where no bound can tell the difference. */
interface Progress {
  length: number;
  /** For each of the shape's tallies. */
  counts: readonly number[];
  /** The indices of the listed values so far, in rising order. */
  used: readonly number[];
}

/** Some values for the next item, and where they lead. */
interface Outcome extends Omit<Progress, 'length'> {
  value: Formula;
  isListed: boolean;
}

function keyOf({ length, counts, used }: Progress): string {
  return `${length} ${counts} ${used}`;
}

/** Writes the items of the arrays of one shape, as an automaton. */
export class ItemWriter {
  readonly #valueWriter: ValueWriter;
  readonly #shape: ArrayShape;
  readonly #layout: Layout;
  readonly #name: string;
  readonly #apart: Apart;
  readonly #highestLength: number;
  readonly #known = new Map<string, Expression>();
  readonly #rests = new Map<string, Expression>();

  constructor(valueWriter: ValueWriter, shape: ArrayShape, layout: Layout, name: string, apart = MAY_REPEAT) {
    this.#valueWriter = valueWriter;
    this.#shape = shape;
    this.#layout = layout;
    this.#name = name;
    this.#apart = apart;
    const { prefix, min, max, tallies } = shape;
    this.#highestLength = Math.max(
      prefix.length,
      min,
      max < Infinity ? max : 0,
      ...tallies.map(({ from }) => from),
    );
  }

  /** One or more items. */
  write(): Expression {
    return this.#items({ length: 0, counts: this.#shape.tallies.map(() => 0), used: [] });
  }

  #mayEnd({ length, counts }: Progress): boolean {
    return length >= this.#shape.min && this.#shape.tallies.every(({ min }, index) => counts[index] >= min);
  }

  #items(progress: Progress): Expression {
    const { length, counts, used } = progress;
    const { prefix, rest, min, max, tallies } = this.#shape;
    const { listed, others } = this.#apart;
    if (length >= max || min > max) return NOTHING;
    const isUniform =
      length >= prefix.length &&
      tallies.every((tally, index) => counts[index] >= tally.min && tally.max === Infinity);
    if (isUniform && listed.length === 0) {
      const item = this.#item(others === NONE ? NONE : rest, false);
      return sequence([
        item,
        repeat(sequence([this.#layout.separator, item]), Math.max(min - length - 1, 0), max - length - 1),
      ]);
    }

    if (others !== NONE) this.#refuseEndlessStates(progress);
    const key = keyOf(progress);
    let items = this.#known.get(key);
    if (items) return items;
    const build = (): Expression =>
      choice(this.#outcomes(progress).map((outcome) => this.#then(outcome, length)));
    if (others === NONE && prefix.length === 0 && isUniform) {
      // There is a state for each subset of the values, so each is built on demand.
      items =
        used.length < listed.length && min <= listed.length
          ? this.#valueWriter.later(this.#item(rest, true), build)
          : NOTHING;
    } else items = this.#valueWriter.rule(`${this.#name}-items`, build);
    this.#known.set(key, items);
    return items;
  }

  /** Once an item has met no tally, any number may, and each length takes a rule. This sees that coming. */
  #refuseEndlessStates({ length, counts }: Progress): void {
    const { prefix, tallies } = this.#shape;
    const explained = tallies.reduce((sum, { from }, index) => sum + from + counts[index], prefix.length);
    const rules = this.#highestLength - length;
    if (length <= explained || rules * RULE_WORK <= LIMITS.schemaWork) return;
    const { report, here } = this.#valueWriter.reader;
    report.spend(rules * RULE_WORK, here);
  }

  #outcomes({ length, counts, used }: Progress): Outcome[] {
    const { reader } = this.#valueWriter;
    const { formulas } = reader;
    const value = itemOf(this.#shape, length);
    const { listed, others } = this.#apart;
    let outcomes = listed.flatMap((candidate, index): Outcome[] => {
      const only = formulas.and(value, formulas.constant(candidate));
      if (used.includes(index) || reader.isEmpty(only)) return [];
      return [{ value: only, isListed: true, counts, used: [...used, index].sort((a, b) => a - b) }];
    });
    const unlisted = formulas.and(value, others);
    if (listed.length === 0 || !reader.isEmpty(unlisted))
      outcomes.push({ value: unlisted, isListed: false, counts, used });

    this.#shape.tallies.forEach((tally, index) => {
      const isBounded = tally.max < Infinity;
      // An item that is not counted must not use up a value that the tally needs.
      const isStrict = isBounded || this.#apart.domain !== undefined;
      if (length < tally.from || (!isBounded && counts[index] >= tally.min)) return;
      outcomes = outcomes
        .flatMap((outcome) => [
          {
            ...outcome,
            value: formulas.and(outcome.value, tally.value),
            counts: outcome.counts.with(index, counts[index] + 1),
          },
          {
            ...outcome,
            value: isStrict ? formulas.and(outcome.value, formulas.not(tally.value)) : outcome.value,
          },
        ])
        .filter((outcome) => outcome.counts[index] <= tally.max && !reader.isEmpty(outcome.value));
      reader.report.spend(outcomes.length, reader.here);
    });
    reader.report.spend(outcomes.length * (listed.length > 0 ? 2 + (used.length >> 3) : 1), reader.here);
    return outcomes;
  }

  #item(value: Formula, isListed: boolean): Expression {
    const { domain } = this.#apart;
    const text = this.#valueWriter.value(value, this.#layout.inner('array'));
    return sequence([this.#layout.bullet, domain && !isListed ? distinct(text, domain) : text]);
  }

  #then({ value, isListed, counts, used }: Outcome, length: number): Expression {
    const next = { length: Math.min(length + 1, this.#highestLength), counts, used };
    // Many values lead to the same progress.
    const key = keyOf(next);
    let rest = this.#rests.get(key);
    if (!rest) {
      const more = sequence([this.#layout.separator, this.#items(next)]);
      this.#rests.set(key, (rest = this.#mayEnd(next) ? optional(more) : more));
    }
    return sequence([this.#item(value, isListed), rest]);
  }
}
