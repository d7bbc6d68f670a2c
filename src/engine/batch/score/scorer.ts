import { invalidRequest } from '../../../request/wording.ts';
import type { AnswerShape } from '../answer-shape.ts';
import type { Row, RowResult } from '../batch.ts';
import { adviceOnColumn, findColumn, memberOf } from '../columns.ts';
import { countShared, keyOf, pairsOf, wantedBy } from './compare.ts';
import { ConfusionCounter, type Confusion } from './confusion.ts';

/** The column of expected answers, or the column for each key of the answer. */
export type Expected = string | Readonly<Record<string, string>>;

export interface Score {
  /** The rows that have an expected answer. One that failed or was cut off is wrong. */
  scored: number;
  /** Those whose whole answer is right. */
  right: number;
  accuracy: number;
  /** For objects and lists: over each value with its key. */
  values?: { precision: number; recall: number; f1: number };
  /** For labels. */
  confusion?: Confusion;
}

const isStructured = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Compares answers with those that the rows expect, in memory that does not grow with them. */
export class Scorer {
  readonly #shape: AnswerShape;
  /** The one column, and the key that a plain cell in it is about. */
  readonly #single: { column: string; key?: string; isOfKey: boolean } | undefined;
  readonly #columnsByKey: [key: string, column: string][];
  readonly #confusion = new ConfusionCounter();
  readonly #tally = { scored: 0, right: 0, given: 0, wanted: 0, shared: 0, hasStructure: false };

  constructor(expected: Expected, columns: readonly string[], shape: AnswerShape) {
    const columnOf = (name: string): string => {
      const column = findColumn(name, columns);
      if (column !== undefined) return column;
      throw invalidRequest(
        `There is no column "${name}" of expected answers. ${adviceOnColumn(name, columns)}`,
      );
    };
    const { keys } = shape;
    this.#shape = shape;
    this.#columnsByKey = Object.entries(typeof expected === 'string' ? {} : expected).map(([key, name]) => {
      if (keys && !keys.includes(key))
        throw invalidRequest(`The answer has no key "${key}". It has: ${keys.join(', ')}.`);
      return [key, columnOf(name)];
    });
    if (typeof expected === 'string') {
      const key = keys?.length === 1 ? keys[0] : keys?.find((name) => keyOf(name) === keyOf(expected));
      this.#single = { column: columnOf(expected), key, isOfKey: false };
    } else if (this.#columnsByKey.length === 1) {
      const [[key, column]] = this.#columnsByKey;
      this.#single = { column, key, isOfKey: true };
    }
  }

  /** Throws if the row's expected answer cannot be compared. It needs no answer, so it can be called first. */
  check(input: Row): void {
    this.#sides(input, undefined);
  }

  /** Returns whether the row is right, or undefined if it expects nothing. */
  add({ input, status, value, toolCalls }: RowResult): boolean | undefined {
    const hasAnswer = status === 'ok' || status === 'overruled';
    const sides = this.#sides(input, hasAnswer ? (toolCalls?.length ? toolCalls : value) : undefined);
    if (!sides) return undefined;
    const [wanted, given] = sides.map((side) => pairsOf(side));
    const shared = countShared(given, wanted);
    const isRight = hasAnswer && shared === given.length && shared === wanted.length;

    const tally = this.#tally;
    tally.scored++;
    tally.right += Number(isRight);
    tally.given += given.length;
    tally.wanted += wanted.length;
    tally.shared += shared;
    tally.hasStructure ||= sides.some(isStructured);
    if (!tally.hasStructure) this.#confusion.add(...sides);
    return isRight;
  }

  get score(): Score {
    const { scored, right, given, wanted, shared, hasStructure } = this.#tally;
    const share = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
    const score = { scored, right, accuracy: share(right, scored) };
    if (hasStructure) {
      const f1 = share(2 * shared, given + wanted);
      return { ...score, values: { precision: share(shared, given), recall: share(shared, wanted), f1 } };
    }
    const confusion = this.#confusion.table;
    // A grammar does not say that it lists labels, but answers that repeat do.
    const areLabels =
      confusion && (this.#shape.isLabel(this.#single?.key) || confusion.labels.length <= scored / 2);
    return areLabels && scored > 0 ? { ...score, confusion } : score;
  }

  /** What the row expects, and the part of the answer to compare with it. */
  #sides(input: Row, answer: unknown): [wanted: unknown, given: unknown] | undefined {
    if (!this.#single) {
      const keys = this.#columnsByKey;
      return [
        Object.fromEntries(keys.map(([key, column]) => [key, wantedBy(memberOf(input, column))])),
        Object.fromEntries(keys.map(([key]) => [key, memberOf(answer, key)])),
      ];
    }
    const { column, key, isOfKey } = this.#single;
    const { keys, hasTools } = this.#shape;
    const wanted = wantedBy(memberOf(input, column));
    if (keyOf(wanted) === '') return undefined;
    const isWhole = isStructured(wanted) && !Array.isArray(wanted);
    if (key !== undefined && (isOfKey || !isWhole)) return [wanted, memberOf(answer, key)];
    // An object whose one key is a label is scored as that label.
    if (key !== undefined && keys?.length === 1 && Object.keys(wanted as object).join() === key) {
      return [memberOf(wanted, key), memberOf(answer, key)];
    }
    if (hasTools && !isStructured(wanted) && Array.isArray(answer))
      return [wanted, memberOf(answer[0], 'name')];
    if (keys && !isWhole && !hasTools) {
      throw invalidRequest(
        `"${column}" holds ${JSON.stringify(keyOf(wanted).slice(0, 40))}, but the answer is an object with the keys ${keys.join(', ')}. ` +
          `Say which key the column is for, or put a JSON object in each of its cells.`,
      );
    }
    return [wanted, typeof answer === 'string' ? wantedBy(answer) : answer];
  }
}
