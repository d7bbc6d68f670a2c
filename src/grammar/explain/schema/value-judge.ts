import { TextRecogniser } from '../../automata/text-recogniser.ts';
import { writeExactJson } from '../../frontends/documents/exact-json.ts';
import type { SchemaPlace } from '../../frontends/json-schema/document/place.ts';
import { pointerOf, type Path } from '../../frontends/json-schema/document/pointer.ts';
import { readJsonSchemaAt, type SchemaOptions } from '../../frontends/json-schema/index.ts';
import { SOURCE_TO_COME } from '../../frontends/json-schema/options.ts';
import { GrammarError } from '../../ir/diagnostic.ts';
import { clipped } from '../shapes.ts';
import type { PlainValue } from './plain-json.ts';
import { membersOf } from './schema-path.ts';
import { SchemaSource } from './schema-source.ts';

/** Each of these can be judged by itself, or with the keyword beside it that qualifies it. */
const ASSERTIONS = [
  ['type', 'nullable'],
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
  ...'const enum multipleOf minLength maxLength format pattern minItems maxItems uniqueItems minProperties maxProperties dependentRequired'
    .split(' ')
    .map((keyword) => [keyword]),
];
/** If nothing else is broken, the first of these that the schema has must be. */
const OTHERS =
  'not contains propertyNames dependentSchemas dependencies unevaluatedProperties unevaluatedItems x-quote'.split(
    ' ',
  );
const OPTIONS: SchemaOptions = { unsupported: 'ignore', source: SOURCE_TO_COME };

/** The part of a value that makes it invalid. */
export interface ValueFault {
  pointer: string;
  /** Where that part starts in the text that was read. */
  offset: number;
  /** What it does, such as "breaks `minimum: 0`". */
  reason: string;
}

/** Judges values, whatever their spelling, by the grammars of a schema and its parts. */
export class ValueJudge {
  readonly #source: SchemaSource;
  readonly #options: SchemaOptions;
  readonly #recognisers = new Map<SchemaPlace, TextRecogniser | undefined>();
  readonly #assertions = new Map<string, ValueJudge>();

  /** `schema` is the JSON text of a schema with no faults. */
  constructor(schema: string, { extraProperties }: Pick<SchemaOptions, 'extraProperties'> = {}) {
    this.#options = { ...OPTIONS, extraProperties };
    this.#source = new SchemaSource(schema, () => undefined);
  }

  /** @throws {GrammarError} past the work limit. */
  faultOf(value: PlainValue): ValueFault | undefined {
    return this.#faultUnder(this.#source.root, value, [], new Set());
  }

  /** `seen` holds the schemas that are being applied to this value already. */
  #faultUnder(
    schema: SchemaPlace,
    value: PlainValue,
    path: Path,
    seen: Set<SchemaPlace>,
  ): ValueFault | undefined {
    if (seen.has(schema) || this.#fits(schema, value)) return undefined;
    const fault = (reason: string): ValueFault => ({
      pointer: pointerOf(path),
      offset: value.offset,
      reason,
    });
    const under = (other: SchemaPlace | undefined): ValueFault | undefined =>
      other && this.#faultUnder(other, value, path, new Set([...seen, schema]));
    if (schema.value === false) return fault(`is ruled out by \`${schema.key}: false\``);

    const assertion = this.#brokenAssertion(schema, value);
    if (assertion) return fault(`breaks \`${assertion.key}: ${clipped(writeExactJson(assertion.value))}\``);
    const required = value.json.startsWith('{') ? (schema.child('required')?.children() ?? []) : [];
    const missing = required.find((key) => !value.members.has(key.value as string));
    if (missing) return fault(`lacks \`${String(missing.value)}\`, which is \`required\``);
    for (const [key, member] of value.members)
      for (const applied of membersOf(schema, key)) {
        const inner = this.#faultUnder(applied, member, [...path, key], new Set());
        if (inner) return inner;
      }

    const condition = schema.child('if');
    const conjuncts = [
      this.#source.referenceOf(schema)?.target,
      ...(schema.child('allOf')?.children() ?? []),
      condition && schema.child(this.#fits(condition, value) ? 'then' : 'else'),
    ];
    for (const conjunct of conjuncts) {
      const inner = under(conjunct);
      if (inner) return inner;
    }
    for (const keyword of ['anyOf', 'oneOf']) {
      const faults = schema.child(keyword)?.children().map(under) ?? [];
      const fitting = faults.filter((one) => !one).length;
      if (fitting > 1 && keyword === 'oneOf') return fault('fits more than one branch of `oneOf`');
      if (faults.length > 0 && fitting === 0)
        return (
          meantBranch(faults as ValueFault[], pointerOf(path)) ?? fault(`fits no branch of \`${keyword}\``)
        );
    }
    const other = OTHERS.find((keyword) => schema.child(keyword));
    return fault(other ? `breaks \`${other}\`` : 'is not allowed');
  }

  #brokenAssertion(schema: SchemaPlace, value: PlainValue): SchemaPlace | undefined {
    for (const keywords of ASSERTIONS) {
      const places = keywords.flatMap((keyword) => schema.child(keyword) ?? []);
      if (places.length === 0) continue;
      const json = `{${places.map((place) => `"${place.key}": ${writeExactJson(place.value)}`).join()}}`;
      const alone = this.#assertions.get(json) ?? new ValueJudge(json);
      this.#assertions.set(json, alone);
      if (!alone.#fits(alone.#source.root, value)) return places[0];
    }
    return undefined;
  }

  #fits(schema: SchemaPlace, { json }: PlainValue): boolean {
    if (!this.#recognisers.has(schema)) this.#recognisers.set(schema, this.#recogniserOf(schema));
    return this.#recognisers.get(schema)?.accepts(json) ?? false;
  }

  #recogniserOf(schema: SchemaPlace): TextRecogniser | undefined {
    try {
      return new TextRecogniser(readJsonSchemaAt(schema, this.#source.references, this.#options, {}).ruleSet);
    } catch (error) {
      if (error instanceof GrammarError && error.diagnostics[0].code === 'schema_unsatisfiable')
        return undefined;
      throw error;
    }
  }
}

/** The fault in the only branch that the value was meant for: the others want another type, or another tag. */
function meantBranch(faults: readonly ValueFault[], pointer: string): ValueFault | undefined {
  const ofSameType = faults.filter(
    (fault) => fault.pointer !== pointer || !fault.reason.startsWith('breaks `type'),
  );
  const ofSameTag = ofSameType.filter(({ reason }) => !reason.startsWith('breaks `const'));
  return [ofSameType, ofSameTag].find(({ length }) => length === 1)?.[0];
}
