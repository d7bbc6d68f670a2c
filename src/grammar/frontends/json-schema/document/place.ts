import { isObject, type Json, type JsonObject } from './json.ts';
import { pointerOf, type Path } from './pointer.ts';
import type { SchemaDocument } from './schema-document.ts';

/** A value in a schema document, which knows where it is. There is one object for each place. */
export class SchemaPlace {
  readonly source: SchemaDocument;
  readonly value: Json;
  readonly parent: SchemaPlace | undefined;
  readonly key: string | number;
  #children: Map<string | number, SchemaPlace> | undefined;

  constructor(source: SchemaDocument, value = source.value, parent?: SchemaPlace, key: string | number = '') {
    this.source = source;
    this.value = value;
    this.parent = parent;
    this.key = key;
  }

  child(key: string | number): SchemaPlace | undefined {
    const { value } = this;
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    let child = (this.#children ??= new Map()).get(key);
    if (!child)
      this.#children.set(key, (child = new SchemaPlace(this.source, (value as JsonObject)[key], this, key)));
    return child;
  }

  /** The items of an array, or the members of an object in the order in which they were written. */
  children(): SchemaPlace[] {
    const { value } = this;
    if (Array.isArray(value)) return value.map((_, index) => this.child(index) as SchemaPlace);
    let keys = isObject(value) ? Object.keys(value) : [];
    // JavaScript moves numeric keys to the front.
    if (/^\d+$/.test(keys[0])) keys = [...new Set(this.source.writtenKeys(this.path) ?? keys)];
    return keys.flatMap((key) => this.child(key) ?? []);
  }

  get path(): Path {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  get pointer(): string {
    return pointerOf(this.path);
  }
}
