import { RegularJudge } from '../../automata/regular-judge.ts';
import { quote } from '../../ir/diagnostic.ts';
import { isObject } from './document/json.ts';
import type { SchemaPlace } from './document/place.ts';
import type { References } from './document/references.ts';
import { readConstant } from './keywords/constants.ts';
import type { KeywordReader } from './keywords/reader.ts';
import { readSchema } from './keywords/schema.ts';
import { surveyKeywords } from './keywords/survey.ts';
import type { SchemaReport } from './report.ts';
import { ANY, Formulas, NONE, placeOf, type Formula } from './values/formula.ts';
import { PartialFormats } from './values/partial-formats.ts';
import {
  ALL_VALUES,
  hasNoValue,
  intersectValues,
  NO_VALUES,
  onlyValue,
  subtractValues,
  uniteValues,
  type Values,
} from './values/values.ts';
import { LIMITS } from '../../ir/limits.ts';

/** Abandons a test for emptiness that has come back to a schema still being worked out. */
const UNDECIDED = Symbol('undecided');
const DEEPEST_PROBE = 12;

/** Works out formulas one level at a time: the values of their members stay formulas. */
export class Normaliser implements KeywordReader {
  readonly formulas = new Formulas();
  readonly judge = new RegularJudge();
  readonly patterns: KeywordReader['patterns'] = new Map();
  readonly partialFormats = new PartialFormats();
  readonly report: SchemaReport;
  readonly source: string | undefined;
  here: SchemaPlace;
  readonly #references: References;
  readonly #formulaAt = new Map<SchemaPlace, Formula>();
  readonly #plain = new Map<Formula, Values>([
    [ANY, ALL_VALUES],
    [NONE, NO_VALUES],
  ]);
  readonly #tracked = new Map(this.#plain);
  readonly #emptiness = new Map<Formula, boolean>();
  readonly #open = new Set<Formula>();
  #probeDepth = 0;

  constructor(root: SchemaPlace, references: References, report: SchemaReport, source?: string) {
    this.source = source;
    this.here = root;
    this.#references = references;
    this.report = report;
  }

  /** A schema that only refers to another is that other one. */
  formulaOf(start: SchemaPlace): Formula {
    const aliases = new Set<SchemaPlace>();
    let found: SchemaPlace | Formula = start;
    while (!('kind' in found)) {
      const place: SchemaPlace = found;
      // In a ring of references, reading any of them reports the loop.
      found = aliases.has(place)
        ? this.formulas.schema(place)
        : (this.#formulaAt.get(place) ?? this.#survey(place));
      aliases.add(place);
    }
    for (const alias of aliases) this.#formulaAt.set(alias, found);
    return found;
  }

  targetOf(reference: SchemaPlace): SchemaPlace | undefined {
    if (typeof reference.value !== 'string') return this.report.invalid(reference, 'a string');
    const target = this.#references.resolve(reference);
    if (!target) {
      const advice = reference.value.startsWith('#')
        ? ''
        : ' Nothing is fetched: pass other documents in the `documents` option.';
      return this.report.error(
        'reference_unresolved',
        reference,
        `names ${quote(reference.value)}, which is not there.${advice}`,
      );
    }
    if (reference.key === '$ref') return target;
    return (
      this.#references.retarget(reference, target) ??
      this.report.unsupported(reference, 'its target depends on the way to it.')
    );
  }

  valuesOf(formula: Formula, tracking = false): Values {
    const known = tracking ? this.#tracked : this.#plain;
    let values = known.get(formula);
    if (values) return values;
    const outer = this.here;
    const place = placeOf(formula) ?? outer;
    if (this.#open.has(formula) || this.#open.size >= LIMITS.nesting) {
      if (this.#probeDepth > 0) throw UNDECIDED;
      throw this.#open.has(formula)
        ? this.report.fail('reference_loop', place, 'applies itself to the same value without end.')
        : this.report.fail(
            'limit_nesting',
            place,
            `is applied through more than the limit of ${LIMITS.nesting} schemas.`,
          );
    }
    this.report.spend(1, place);
    this.#open.add(formula);
    this.here = place;
    try {
      known.set(formula, (values = this.#workOut(formula, tracking)));
      return values;
    } finally {
      this.#open.delete(formula);
      this.here = outer;
    }
  }

  isEmpty(formula: Formula): boolean {
    let empty = this.#emptiness.get(formula);
    if (empty !== undefined || this.#probeDepth === DEEPEST_PROBE) return empty ?? formula === NONE;
    // Until it is known, a formula that needs itself counts as having values.
    this.#emptiness.set(formula, false);
    this.#probeDepth++;
    try {
      this.#emptiness.set(formula, (empty = hasNoValue(this, this.valuesOf(formula))));
      return empty;
    } catch (thrown) {
      if (thrown === UNDECIDED) return false;
      throw thrown;
    } finally {
      this.#probeDepth--;
    }
  }

  /** Notes the keywords that will not be enforced, and gives the schema's formula or the schema that it stands for. */
  #survey(place: SchemaPlace): Formula | SchemaPlace {
    const { value } = place;
    if (typeof value === 'boolean') return value ? ANY : NONE;
    if (!isObject(value)) return this.report.invalid(place, 'a schema: an object or a boolean') ?? ANY;
    const assertions = surveyKeywords(this.report, place);
    if (assertions.length === 0) return ANY;
    const isAlias = assertions.length === 1 && assertions[0] === '$ref';
    return isAlias ? (this.targetOf(place.child('$ref') as SchemaPlace) ?? ANY) : this.formulas.schema(place);
  }

  #workOut(formula: Formula, tracking: boolean): Values {
    switch (formula.kind) {
      case 'schema':
        return readSchema(this, formula.place, tracking);
      case 'constant':
        return formula.written ? readConstant(this, formula.written) : onlyValue(this, formula.value);
      case 'or':
        return uniteValues(formula.items.map((item) => this.valuesOf(item)));
      default: {
        // Subtracting last starts from few values, where a bare complement would start from all.
        const items = formula.kind === 'and' ? formula.items : [formula];
        const kept = items.filter(({ kind }) => kind !== 'not');
        const removed = items.flatMap((item) => (item.kind === 'not' ? item.items : []));
        const common = kept.reduce(
          (values, item) => intersectValues(this, values, this.valuesOf(item)),
          ALL_VALUES,
        );
        return removed.reduce((values, item) => subtractValues(this, values, this.valuesOf(item)), common);
      }
    }
  }
}
