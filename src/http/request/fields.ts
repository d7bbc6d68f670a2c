import { distance } from 'fastest-levenshtein';
import type * as v from 'valibot';
import type { GenerateRequest } from '../../request/request.ts';
import { anArray, anObject, validate } from '../../request/validate.ts';
import { field, spell, words, type Field, type Path, type Wording } from '../../request/wording.ts';
import { badRequest } from '../route-error.ts';
import { WireNames, wireNameOf } from './wire-names.ts';

/** Of this server and of others. To pass over one of these, or a misspelling of one, would leave the output free. */
const CONSTRAINT_NAMES = [
  'grammar',
  'grammar_triggers',
  'format',
  'schema',
  'json_schema',
  'response_format',
  'tools',
  'tool_choice',
  'guided_json',
  'guided_regex',
  'guided_choice',
  'guided_grammar',
  'structured_outputs',
  'output_format',
  'output_config',
];

/** What the objects of one body have in common. */
interface Notes {
  objects: Fields[];
  warnings: Set<string>;
  names: WireNames;
}

/**
 * An object of a request's body. It knows which fields were read, so that none is dropped in silence.
 * A value that a route needs is read with a schema. One that is only for the engine is passed on for it to check.
 */
export class Fields {
  readonly #values: Map<string, unknown>;
  readonly #unread: Set<string>;
  readonly #path: Path;
  readonly #notes: Notes;

  constructor(
    values: object,
    path: Path = [],
    notes: Notes = { objects: [], warnings: new Set(), names: new WireNames() },
  ) {
    // `null` means the default in all three APIs.
    const given = Object.entries(values).filter(([, value]) => value !== null);
    // Only within schemas and arguments does every digit count. A seed or a limit is a double.
    this.#values = new Map(
      given.map(([name, value]) => [name, typeof value === 'bigint' ? Number(value) : value]),
    );
    this.#unread = new Set(this.#values.keys());
    this.#path = path;
    this.#notes = notes;
    notes.objects.push(this);
  }

  get names(): WireNames {
    return this.#notes.names;
  }

  /** With its path from the top of the body. */
  field(...keys: Path): Field {
    return field(...this.#path, ...keys);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  get<T = unknown>(name: string, schema?: v.GenericSchema<unknown, T>): T | undefined {
    const value = this.#values.get(name);
    this.#unread.delete(name);
    return value === undefined || !schema ? (value as T | undefined) : this.#validate(schema, value, name);
  }

  require<T = unknown>(name: string, schema?: v.GenericSchema<unknown, T>): T {
    const value = this.get(name, schema);
    if (value === undefined) throw badRequest(words`${this.field(name)} is missing.`);
    return value;
  }

  /** Reads a field, unchecked, for one of the engine's settings. */
  pass<Setting extends keyof GenerateRequest>(
    setting: Setting,
    name = wireNameOf(setting),
  ): GenerateRequest[Setting] {
    this.standsFor([setting], name);
    return this.get(name);
  }

  /** Has the engine's errors about `enginePath` name what lies at `keys` here. */
  standsFor(enginePath: Path, ...keys: Path): void {
    this.names.set(enginePath, this.field(...keys).path);
  }

  /** An object that is absent reads as an empty one. */
  object(name: string): Fields {
    return new Fields(this.get(name, anObject) ?? {}, [...this.#path, name], this.#notes);
  }

  objects(name: string): Fields[] {
    return (this.get(name, anArray) ?? []).map(
      (item, index) =>
        new Fields(this.#validate(anObject, item, name, index), [...this.#path, name, index], this.#notes),
    );
  }

  /** For an object in which every field is a constraint. Call it when those that are known have been read. */
  refuseOthers(reason: string): void {
    for (const name of this.#unread) this.refuse(name, reason, false);
  }

  /** For fields that ask nothing of the reply. */
  skip(...names: string[]): void {
    for (const name of names) this.#unread.delete(name);
  }

  /** For a field without which the answer would be wrong. `harmless` values ask for what happens anyway. */
  refuse(name: string, reason: string, ...harmless: unknown[]): void {
    if (this.#asks(name, harmless)) throw badRequest(words`${this.field(name)} is not supported: ${reason}.`);
  }

  /** For a field without which the answer is still of use. */
  ignore(name: string, reason: string, ...harmless: unknown[]): void {
    if (this.#asks(name, harmless)) this.warn(words`${this.field(name)} was ignored: ${reason}.`);
  }

  warn(message: string | Wording): void {
    this.#notes.warnings.add(spell([message].flat()));
  }

  /** The reply's `warnings`, if there are any. Throws if what is still unread looks like a constraint. */
  report(): { warnings?: string[] } {
    const { objects, warnings } = this.#notes;
    for (const object of objects) object.#reportUnread();
    return warnings.size > 0 ? { warnings: [...warnings] } : {};
  }

  #validate<T>(schema: v.GenericSchema<unknown, T>, value: unknown, ...keys: Path): T {
    return validate(schema, value, { at: this.field(...keys).path, refuse: badRequest });
  }

  #asks(name: string, harmless: unknown[]): boolean {
    const value = this.get(name);
    const isEmpty = value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
    return !isEmpty && !harmless.includes(value);
  }

  #reportUnread(): void {
    for (const name of this.#unread) {
      const meant = CONSTRAINT_NAMES.find(
        (known) => distance(name, known) <= Math.min(3, known.length / 3.5),
      );
      if (!meant) this.ignore(name, 'this route does not know it');
      else
        this.refuse(
          name,
          meant === name ? 'it cannot be enforced here' : `it looks like a misspelt "${meant}"`,
        );
    }
  }
}
