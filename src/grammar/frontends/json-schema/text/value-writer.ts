import type { Expression } from '../../../ir/expression.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { KeywordReader } from '../keywords/reader.ts';
import type { SchemaSettings } from '../options.ts';
import { SchemaReport } from '../report.ts';
import type { Formula } from '../values/formula.ts';
import type { Layout } from './layout.ts';

/** What writing an object or an array needs from the writer of the whole schema. */
export interface ValueWriter {
  readonly reader: KeywordReader;
  readonly settings: SchemaSettings;
  /** The texts of a formula's values. */
  value(formula: Formula, layout: Layout): Expression;
  /** A reference to a new rule. Its body is built later, so that long chains need no recursion. */
  rule(name: string, build: () => Expression, incidental?: boolean): Expression;
  /** A part that is built only if output reaches it. */
  later(standIn: Expression, build: () => Expression): Expression;
  /** Runs work that output asks for once the schema is compiled, and builds the rules that it makes. */
  afterwards<Result>(work: () => Result): Result;
}

/** What one rule counts towards the schema's work limit. */
export const RULE_WORK = 4;

/** For a keyword that only a matcher's memory can enforce. It returns if the caller has asked to ignore such keywords. */
export function refuseExport({ settings }: ValueWriter, place: SchemaPlace, cause: string): void {
  if (settings.unsupported === 'ignore') return;
  throw new SchemaReport(place, false).fail('export_needs_memory', place, `cannot be exported: ${cause}`);
}
