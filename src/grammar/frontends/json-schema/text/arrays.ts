import { choice, optional, repeat, sequence } from '../../../ir/build.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import { LIMITS } from '../../../ir/limits.ts';
import type { Json } from '../document/json.ts';
import { itemOf, type ArrayShape } from '../values/arrays.ts';
import { canonicalJson, type Formula } from '../values/formula.ts';
import { listValues, MOST_LISTED } from './finite-values.ts';
import type { Layout } from './layout.ts';
import { RULE_WORK, type ValueWriter } from './value-writer.ts';

/** How far an array has been written. Counts stop rising where no bound can tell the difference. */
interface Progress {
  length: number;
  /** For each of the shape's tallies. */
  counts: readonly number[];
  /** Under `uniqueItems`: the values so far, as sorted canonical JSON. */
  used: readonly string[];
}

/** Some values for the next item, and where they lead. */
interface Outcome extends Omit<Progress, 'length'> {
  value: Formula;
}

function keyOf({ length, counts, used }: Progress): string {
  return `${length} ${counts} ${used}`;
}

/** Writes the arrays of one shape, as an automaton over their items. */
export class ArrayWriter {
  readonly #valueWriter: ValueWriter;
  readonly #shape: ArrayShape;
  readonly #layout: Layout;
  readonly #name: string;
  /** Under `uniqueItems`: the values of each position of the prefix, then of the rest. */
  readonly #candidates: Json[][] | undefined;
  readonly #highestLength: number;
  readonly #known = new Map<string, Expression>();
  readonly #rests = new Map<string, Expression>();

  constructor(valueWriter: ValueWriter, shape: ArrayShape, layout: Layout, name: string) {
    this.#valueWriter = valueWriter;
    this.#shape = shape;
    this.#layout = layout;
    this.#name = name;
    this.#candidates = this.#listCandidates();
    const { prefix, min, max, tallies } = shape;
    this.#highestLength = Math.max(
      prefix.length,
      min,
      max < Infinity ? max : 0,
      ...tallies.map(({ from }) => from),
    );
  }

  write(): Expression {
    const start: Progress = { length: 0, counts: this.#shape.tallies.map(() => 0), used: [] };
    return this.#layout.collection('array', this.#items(start), this.#mayEnd(start));
  }

  #listCandidates(): Json[][] | undefined {
    const { unique, prefix, rest, max } = this.#shape;
    if (!unique || max < 2) return undefined;
    const { reader } = this.#valueWriter;
    const candidates = [...prefix, rest].slice(0, max).map((item) => listValues(reader, item));
    if (candidates.every((values) => values !== undefined)) return candidates;
    return reader.report.unsupported(
      unique,
      `a grammar can keep items apart only if they come from a list of up to ${MOST_LISTED} values, such as an \`enum\`.`,
    );
  }

  #mayEnd({ length, counts }: Progress): boolean {
    return length >= this.#shape.min && this.#shape.tallies.every(({ min }, index) => counts[index] >= min);
  }

  /** One or more items. */
  #items(progress: Progress): Expression {
    const { length, counts, used } = progress;
    const { prefix, rest, min, max, tallies } = this.#shape;
    if (length >= max) return NOTHING;
    const isUniform =
      length >= prefix.length &&
      tallies.every((tally, index) => counts[index] >= tally.min && tally.max === Infinity);
    if (isUniform && !this.#candidates) {
      const item = this.#item(rest);
      return sequence([
        item,
        repeat(sequence([this.#layout.separator, item]), Math.max(min - length - 1, 0), max - length - 1),
      ]);
    }

    if (!this.#candidates) this.#refuseEndlessStates(progress);
    const key = keyOf(progress);
    let items = this.#known.get(key);
    if (items) return items;
    const build = (): Expression =>
      choice(this.#outcomes(progress).map((outcome) => this.#then(outcome, length)));
    if (this.#candidates && prefix.length === 0 && isUniform) {
      // There is a state for each subset of the values, so each is built on demand.
      const { length: valueCount } = this.#candidates[0];
      items =
        used.length < valueCount && min <= Math.min(valueCount, max)
          ? this.#valueWriter.later(this.#item(rest), build)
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
    const candidates = this.#candidates?.[Math.min(length, this.#shape.prefix.length)];
    let outcomes: Outcome[] = candidates?.flatMap((candidate) => {
      const key = canonicalJson(candidate);
      return used.includes(key)
        ? []
        : [{ value: formulas.and(value, formulas.constant(candidate)), counts, used: [...used, key].sort() }];
    }) ?? [{ value, counts, used }];

    this.#shape.tallies.forEach((tally, index) => {
      const isBounded = tally.max < Infinity;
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
            value: isBounded ? formulas.and(outcome.value, formulas.not(tally.value)) : outcome.value,
          },
        ])
        .filter((outcome) => outcome.counts[index] <= tally.max && !reader.isEmpty(outcome.value));
      reader.report.spend(outcomes.length, reader.here);
    });
    reader.report.spend(outcomes.length * (candidates ? 2 + (used.length >> 3) : 1), reader.here);
    return outcomes;
  }

  #item(value: Formula): Expression {
    return sequence([this.#layout.bullet, this.#valueWriter.value(value, this.#layout.inner('array'))]);
  }

  #then({ value, counts, used }: Outcome, length: number): Expression {
    const next = { length: Math.min(length + 1, this.#highestLength), counts, used };
    // Many values lead to the same progress.
    const key = keyOf(next);
    let rest = this.#rests.get(key);
    if (!rest) {
      const more = sequence([this.#layout.separator, this.#items(next)]);
      this.#rests.set(key, (rest = this.#mayEnd(next) ? optional(more) : more));
    }
    return sequence([this.#item(value), rest]);
  }
}
