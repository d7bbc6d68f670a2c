import type { RegularJudge } from '../../../automata/regular-judge.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { SchemaReport } from '../report.ts';
import type { Formula, Formulas } from './formula.ts';
import type { PartialFormats } from './partial-formats.ts';

/** What the operations on sets of values need from the compilation that they serve. */
export interface Compilation {
  readonly formulas: Formulas;
  readonly judge: RegularJudge;
  readonly report: SchemaReport;
  /** The schema being worked out, to blame for what goes wrong. */
  readonly here: SchemaPlace;
  readonly partialFormats: PartialFormats;
  /** True only if the formula is sure to have no value. The grammar's own analysis finds the rest. */
  isEmpty(formula: Formula): boolean;
}
