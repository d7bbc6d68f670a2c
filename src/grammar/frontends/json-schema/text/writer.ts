import { ANY_TEXT, choice, deferred, reference, type Piece } from '../../../ir/build.ts';
import { NOTHING, type Expression, type Rule } from '../../../ir/expression.ts';
import { withinStack } from '../../../ir/limits.ts';
import { listOf, mapList } from '../../../ir/list-of.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { Normaliser } from '../normaliser.ts';
import type { SchemaSettings } from '../options.ts';
import { ONE } from '../values/decimal.ts';
import { ANY, placeOf, type Formula } from '../values/formula.ts';
import { isListed } from '../values/strings.ts';
import type { Values } from '../values/values.ts';
import { writeArrays } from './arrays.ts';
import { jsonLayout } from './json-layout.ts';
import type { Layout } from './layout.ts';
import { spellNumbers } from './numbers.ts';
import { writeObjects } from './objects.ts';
import { RULE_WORK, type ValueWriter } from './value-writer.ts';

function nameOf(place: SchemaPlace | undefined): string {
  if (!place?.parent) return place ? 'document' : 'value';
  if (typeof place.key === 'number') return nameOf(place.parent.parent);
  return place.key === 'items' ? `${nameOf(place.parent)}-item` : place.key;
}

/** Turns sets of values into the texts that spell them. */
export class Writer implements ValueWriter {
  readonly reader: Normaliser;
  readonly settings: SchemaSettings;
  readonly #written = new Map<Layout, Map<Formula, Expression>>();
  readonly #unbuilt: { rule: Rule; here: SchemaPlace; build: () => Expression }[] = [];

  constructor(reader: Normaliser, settings: SchemaSettings) {
    this.reader = reader;
    this.settings = settings;
  }

  /** The texts of a formula's values, with every rule that they need built. */
  write(formula: Formula, layout: Layout): Expression {
    return this.#finish(this.value(formula, layout));
  }

  /** One text of each formula that has been written so far. */
  get texts(): Map<Formula, Expression> {
    return new Map([...this.#written.values()].flatMap((written) => [...written]));
  }

  value(formula: Formula, layout: Layout): Expression {
    let written = this.#written.get(layout);
    if (!written) this.#written.set(layout, (written = new Map()));
    let text = written.get(formula);
    if (!text) written.set(formula, (text = this.#at(placeOf(formula), () => this.#spell(formula, layout))));
    return text;
  }

  rule(name: string, build: () => Expression, incidental = false): Expression {
    const { here, report } = this.reader;
    report.spend(RULE_WORK, here);
    const rule: Rule = { name, body: NOTHING, incidental, origin: here };
    this.#unbuilt.push({ rule, here, build });
    return reference(rule);
  }

  later(standIn: Expression, build: () => Expression): Expression {
    if (standIn === NOTHING) return standIn;
    const part = deferred(standIn, () => {
      const expansion = this.afterwards(build);
      part.steps = this.reader.report.spent;
      return expansion;
    });
    return part;
  }

  afterwards<Result>(work: () => Result): Result {
    this.reader.report.renewWork();
    this.reader.judge.renewWork();
    return withinStack(() => this.#finish(work()));
  }

  #finish<Result>(result: Result): Result {
    for (let next = this.#unbuilt.pop(); next; next = this.#unbuilt.pop())
      next.rule.body = this.#at(next.here, next.build);
    return result;
  }

  #at(place: SchemaPlace | undefined, build: () => Expression): Expression {
    const outer = this.reader.here;
    this.reader.here = place ?? outer;
    const expression = build();
    this.reader.here = outer;
    return expression;
  }

  #spell(formula: Formula, layout: Layout): Expression {
    const values = this.reader.valuesOf(formula);
    const { arrays, objects } = values;
    if (arrays.length + objects.length === 0) return this.#scalars(values, layout);
    const name = formula === ANY ? 'value' : nameOf(placeOf(formula));
    const build = (): Expression =>
      this.rule(name, () =>
        choice([
          ...objects.map((shape) => writeObjects(this, shape, layout, name)),
          ...arrays.map((shape) => writeArrays(this, shape, layout, name)),
          this.#scalars(values, layout),
        ]),
      );
    // Indentation needs rules for each depth, and recursion has no greatest one.
    return layout.inner('object') === layout
      ? build()
      : this.later(this.value(formula, jsonLayout('compact')), build);
  }

  #scalars({ words, numbers, strings }: Values, layout: Layout): Expression {
    const style = {
      exact: this.settings.whitespace !== 'flexible',
      exponentForm: layout.exponentForm ?? ANY_TEXT,
    };
    const unquoted = mapList(numbers, (range): Piece => spellNumbers(this.reader, range, style));
    for (const word of words) unquoted.push(layout.word?.(String(word)) ?? String(word));
    const texts = mapList<string | Expression, Expression>(isListed(strings) ? strings : [strings], (text) =>
      layout.string(text),
    );
    texts.push(layout.scalar(choice(unquoted)));
    const text = choice(texts);
    // Only conditions can be hard to export. Other texts are shared, and known by their identity.
    const hasConditions =
      (!isListed(strings) && strings !== ANY_TEXT) || numbers.some(({ step }) => step && step !== ONE);
    return hasConditions && text !== NOTHING
      ? { kind: 'sequence', items: listOf(text), origin: this.reader.here }
      : text;
  }
}
