import { choice, complement, intersection } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { SchemaReport } from '../report.ts';

/** The formats met so far that leave some valid strings out, and so have no exact complement. */
export class PartialFormats {
  readonly #places = new Map<Expression, SchemaPlace>();
  readonly #supersets = new Map<Expression, Expression>();

  /** `place` is the `format` keyword that gave the expression. */
  add(format: Expression, superset: Expression, place: SchemaPlace): void {
    this.#supersets.set(format, superset);
    this.#places.set(format, place);
  }

  /** The condition with each such format replaced by its superset: itself, if it holds none. */
  widen(condition: Expression): Expression {
    if (this.#within(condition).length === 0) return condition;
    const superset = this.#supersets.get(condition);
    if (superset) return superset;
    const parts = partsOf(condition).map((part) => this.widen(part));
    if (condition.kind === 'complement') return complement(parts[0]);
    return condition.kind === 'choice' ? choice(parts) : intersection(parts);
  }

  /** Reports each such format in `negated`, except those that the string is `known` to have. Says whether there is any. */
  refuseNegation(report: SchemaReport, negated: Expression, known: readonly Expression[] = []): boolean {
    const formats = this.#within(negated).filter((format) => !known.includes(format));
    for (const format of formats) {
      report.unsupported(
        this.#places.get(format) as SchemaPlace,
        'under `not`, `oneOf` or `if` it needs all the invalid strings of the format, which no grammar tells exactly.',
      );
    }
    return formats.length > 0;
  }

  #within(condition: Expression): Expression[] {
    if (this.#places.size === 0) return [];
    const reached = new Set([condition]);
    for (const node of reached)
      if (!this.#places.has(node)) for (const part of partsOf(node)) reached.add(part);
    return [...reached].filter((node) => this.#places.has(node));
  }
}

function partsOf(condition: Expression): readonly Expression[] {
  if (condition.kind === 'complement') return [condition.item];
  return condition.kind === 'choice' || condition.kind === 'intersection' ? condition.items : [];
}
