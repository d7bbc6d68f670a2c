import { distance } from 'fastest-levenshtein';
import { anArray, anObject, checkField, invalidRequest, type FieldRule } from '../../request/check-fields.ts';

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
];

/** What the objects of one body have in common. */
interface Notes {
  objects: Fields[];
  warnings: string[];
  /** By the engine's name for a field. */
  wireNames: Map<string, string>;
}

/** An object of a request's body. It knows which fields were read, so that none is dropped in silence. */
export class Fields {
  readonly #values: Map<string, unknown>;
  readonly #unread: Set<string>;
  readonly #prefix: string;
  readonly #notes: Notes;

  constructor(
    values: object,
    prefix = '',
    notes: Notes = { objects: [], warnings: [], wireNames: new Map() },
  ) {
    // `null` means the default in all three APIs.
    this.#values = new Map(Object.entries(values).filter(([, value]) => value !== null));
    this.#unread = new Set(this.#values.keys());
    this.#prefix = prefix;
    this.#notes = notes;
    notes.objects.push(this);
  }

  /** The field's path from the top of the body, in quotes. */
  quote(name: string): string {
    return `"${this.#prefix}${name}"`;
  }

  get<T = unknown>(name: string, rule?: FieldRule): T | undefined {
    const value = this.#values.get(name);
    this.#unread.delete(name);
    if (value !== undefined && rule) checkField(this.#prefix + name, value, rule);
    return value as T | undefined;
  }

  require<T>(name: string, rule: FieldRule): T {
    const value = this.get<T>(name, rule);
    if (value === undefined) throw invalidRequest(`${this.quote(name)} is missing.`);
    return value;
  }

  /** Reads a field that the engine knows, and will name in its errors, as `engineName`. */
  getFor<T = unknown>(engineName: string, name: string, rule?: FieldRule): T | undefined {
    const value = this.get<T>(name, rule);
    if (value !== undefined) this.#notes.wireNames.set(engineName, this.#prefix + name);
    return value;
  }

  /** An object that is absent reads as an empty one. */
  object(name: string): Fields {
    return new Fields(this.get(name, anObject) ?? {}, `${this.#prefix}${name}.`, this.#notes);
  }

  objects(name: string): Fields[] {
    return (this.get<object[]>(name, anArray) ?? []).map((item, index) => {
      const path = `${this.#prefix}${name}[${index}]`;
      checkField(path, item, anObject);
      return new Fields(item, `${path}.`, this.#notes);
    });
  }

  /** For fields that ask nothing of the reply. */
  skip(...names: string[]): void {
    for (const name of names) this.#unread.delete(name);
  }

  /** For a field without which the answer would be wrong. `harmless` values ask for what happens anyway. */
  refuse(name: string, reason: string, ...harmless: unknown[]): void {
    if (this.#asks(name, harmless)) throw invalidRequest(`${this.quote(name)} is not supported: ${reason}.`);
  }

  /** For a field without which the answer is still of use. */
  ignore(name: string, reason: string, ...harmless: unknown[]): void {
    if (this.#asks(name, harmless)) this.warn(`${this.quote(name)} was ignored: ${reason}.`);
  }

  warn(message: string): void {
    this.#notes.warnings.push(message);
  }

  /** The reply's `warnings`, if there are any. Throws if what is still unread looks like a constraint. */
  report(): { warnings?: string[] } {
    const { objects, warnings } = this.#notes;
    for (const object of objects) object.#reportUnread();
    return warnings.length > 0 ? { warnings } : {};
  }

  /** Rewrites one of the engine's messages in the names that this body used. */
  withWireNames(message: string): string {
    return message
      .replace(/(?<=")\w+(?=["[.])/g, (name) => this.#notes.wireNames.get(name) ?? name)
      .replace(/(?<="messages\[\d+\]\.)toolCalls(\[\d+\])\./g, 'tool_calls$1.function.');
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
