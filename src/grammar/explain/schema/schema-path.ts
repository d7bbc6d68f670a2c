import { readJsonSchemaAt } from '../../frontends/json-schema/index.ts';
import type { SchemaPlace } from '../../frontends/json-schema/document/place.ts';
import { readRegex } from '../../frontends/regex/index.ts';
import { RegularJudge } from '../../automata/regular-judge.ts';
import { GrammarError } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import { EXPLAIN_LIMITS } from '../limits.ts';
import { PrefixReader } from '../prefix-reader.ts';
import { clipped } from '../shapes.ts';
import type { PathStep } from '../types.ts';
import { itemsOf, keywordOf, scalarKeywordOf, type SchemaSource } from './schema-source.ts';
import type { Trail } from './json-trail.ts';

/** Compiling an alternative counts as reading this many characters. */
const COMPILING_WORK = 1000;
/** Refusing one also counts the schema's lines, which is this many times quicker than reading. */
const SCANNING_SPEED = 100;

/**
 * A step for each member or item on the trail, and then the keyword that decides. It follows the schema as
 * written, because its grammar has merged subschemas past telling them apart.
 */
export function schemaPath(source: SchemaSource, { levels, part }: Trail): PathStep[] {
  const walk = new Walk(source);
  const steps: PathStep[] = [];
  let declared = [source.root];
  let schemas: SchemaPlace[] = [];
  for (const { key, json } of levels) {
    if (key !== undefined) {
      declared = schemas.flatMap((schema) => membersOf(schema, key));
      const name = typeof key === 'number' ? `[${key}]` : clipped(`.${key}`);
      steps.push({ name, span: source.spanOf(declared[0]) });
    }
    schemas = walk.applying(declared, json);
  }
  const keyword = part === 'key' ? undefined : decidingKeyword(schemas, levels[levels.length - 1].json, part);
  return keyword ? [...steps, { name: `${keyword.key}`, span: source.spanOf(keyword) }] : steps;
}

function decidingKeyword(schemas: SchemaPlace[], json: string, part: Trail['part']): SchemaPlace | undefined {
  const listed = keywordOf(schemas, ['const', 'enum']);
  if (listed) return listed;
  if (json[0] === '{') {
    const others = ['properties', 'patternProperties', 'propertyNames', 'additionalProperties', 'type'];
    return keywordOf(schemas, part === 'end' ? ['required', ...others] : others);
  }
  if (json[0] === '[') return keywordOf(schemas, [part === 'end' ? 'minItems' : 'maxItems', 'type', 'items']);
  return scalarKeywordOf(
    schemas,
    json === '' ? undefined : json[0] === '"' ? 'string' : /^[-\d]/.test(json) ? 'number' : 'word',
  );
}

/** The schemas that one schema applies to a member. */
export function membersOf(schema: SchemaPlace, key: string | number): SchemaPlace[] {
  if (typeof key === 'number') {
    const { first, rest } = itemsOf(schema);
    return [first[key] ?? rest ?? []].flat();
  }
  const patterns = schema.child('patternProperties')?.children() ?? [];
  const named = [
    schema.child('properties')?.child(key) ?? [],
    patterns.filter((pattern) => matches(`${pattern.key}`, key)),
  ].flat();
  return named.length > 0 ? named : [schema.child('additionalProperties') ?? []].flat();
}

/** Not by `RegExp`, which a pattern can keep busy for ever. */
function matches(pattern: string, text: string): boolean {
  const { expression } = readRegex(pattern, { flags: 'u', match: 'anywhere' });
  return expression !== undefined && new RegularJudge().matches(expression, text);
}

class Walk {
  readonly #source: SchemaSource;
  readonly #readers = new Map<SchemaPlace, PrefixReader | undefined>();
  readonly #budget = { spent: 0 };
  #work = 0;

  constructor(source: SchemaSource) {
    this.#source = source;
  }

  get #isSpent(): boolean {
    return this.#work > EXPLAIN_LIMITS.branchWork || this.#budget.spent > LIMITS.schemaWork;
  }

  /** The schemas, with all that they refer to or combine and that bears on this value. */
  applying(declared: readonly SchemaPlace[], json: string): SchemaPlace[] {
    const schemas = new Set(declared);
    for (const schema of schemas) {
      const condition = schema.child('if');
      const more = [
        this.#source.referenceOf(schema)?.target,
        ...(schema.child('allOf')?.children() ?? []),
        ...['anyOf', 'oneOf'].map((name) => this.#bestOf(schema.child(name)?.children() ?? [], json)),
        condition &&
          !this.#isSpent &&
          schema.child(this.#fit(condition, json) === Infinity ? 'then' : 'else'),
      ];
      for (const other of more) if (other) schemas.add(other);
    }
    return [...schemas];
  }

  /** Past the limit there is no best one, so that the path is less exact but not wrong. */
  #bestOf(branches: readonly SchemaPlace[], json: string): SchemaPlace | undefined {
    let best: { branch: SchemaPlace; fit: number } | undefined;
    for (const branch of branches) {
      if (this.#isSpent) return undefined;
      const fit = this.#fit(branch, json);
      if (fit === Infinity) return branch;
      if (!best || fit > best.fit) best = { branch, fit };
    }
    return best?.branch;
  }

  /** How far the engine reads into the value under this schema alone; Infinity if it reads all of it. */
  #fit(schema: SchemaPlace, json: string): number {
    if (!this.#readers.has(schema)) this.#readers.set(schema, this.#readerOf(schema));
    const reading = this.#readers.get(schema)?.read(json);
    if (!reading) return -1;
    const { state, offset } = reading;
    this.#work += offset;
    return offset === json.length || (state.ends && /[\s,\]}]/.test(json[offset])) ? Infinity : offset;
  }

  #readerOf(schema: SchemaPlace): PrefixReader | undefined {
    this.#work += COMPILING_WORK;
    try {
      return new PrefixReader(
        readJsonSchemaAt(
          schema,
          this.#source.references,
          { keyOrder: 'any', unsupported: 'ignore' },
          { budget: this.#budget },
        ).ruleSet,
      );
    } catch (error) {
      // One alternative may have no values at all.
      if (!(error instanceof GrammarError)) throw error;
      this.#work += schema.source.text.length / SCANNING_SPEED;
      return undefined;
    }
  }
}
