import { isObject } from './json.ts';
import { SchemaPlace } from './place.ts';
import { keysOf } from './pointer.ts';
import { SchemaDocument } from './schema-document.ts';

/** Stands for the unknown address of the document, so that relative URIs have something to resolve against. */
const NO_BASE = 'https://schema.invalid/';
/** Their values are data, in which `$id` means nothing. */
const DATA = new Set<unknown>(['const', 'enum', 'default', 'examples', 'example']);
/** Their members are named by the user. */
const MAPS = new Set<unknown>([
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
]);

function absolute(reference: string, base: string): string {
  if (reference.startsWith('#')) return base + reference;
  return URL.canParse(reference, base) ? new URL(reference, base).href : reference;
}

function splitFragment(uri: string): [address: string, fragment: string] {
  const at = uri.indexOf('#');
  return at < 0 ? [uri, ''] : [uri.slice(0, at), uri.slice(at + 1)];
}

function stringAt({ value }: SchemaPlace, keyword: string): string | undefined {
  return isObject(value) && typeof value[keyword] === 'string' ? value[keyword] : undefined;
}

function followPointer(start: SchemaPlace | undefined, pointer: string): SchemaPlace | undefined {
  // A `%` that starts no escape stands for itself, as people write it.
  const decoded = pointer.replace(
    /(%[\da-f]{2})+/gi,
    (escapes) => new URLSearchParams(`=${escapes}`).get('') ?? '',
  );
  return keysOf(decoded).reduce(
    (place, key) => place?.child(Array.isArray(place.value) ? Number(key) : key),
    start,
  );
}

/** Finds what `$ref` and its kin point to. It never fetches. */
export class References {
  readonly #roots: SchemaPlace[];
  #named: Map<string, SchemaPlace> | undefined;
  readonly #dynamicAnchors: [name: string, place: SchemaPlace][] = [];

  constructor(root: SchemaPlace, documents: Record<string, unknown>) {
    this.#roots = [
      root,
      ...Object.entries(documents).map(
        ([uri, document]) => new SchemaPlace(new SchemaDocument(document, uri)),
      ),
    ];
  }

  /** `reference` is the place of a `$ref` whose value is a string. */
  resolve(reference: SchemaPlace): SchemaPlace | undefined {
    const uri = reference.value as string;
    if (uri === '#' || uri.startsWith('#/')) {
      // Old schemas put an `id` on everything and still mean the whole document, so outer resources are tried too.
      for (let place = reference.parent; place; place = place.parent) {
        const isResource = !place.parent || (this.#idOf(place) ?? '#')[0] !== '#';
        const target = isResource && followPointer(place, uri.slice(1));
        if (target && !(target === reference.parent && place.parent)) return target;
      }
      return undefined;
    }
    const [address, fragment] = splitFragment(absolute(uri, this.#baseOf(reference)));
    const named = this.#index();
    return /^($|\/)/.test(fragment)
      ? followPointer(named.get(address), fragment)
      : named.get(`${address}#${fragment}`);
  }

  /** For `$dynamicRef` and `$recursiveRef`: the target, or undefined if it depends on the way there. */
  retarget(reference: SchemaPlace, target: SchemaPlace): SchemaPlace | undefined {
    const name = splitFragment(reference.value as string)[1];
    this.#index();
    const rivals = this.#dynamicAnchors.filter(([anchor]) => anchor === name).map(([, place]) => place);
    if (!rivals.includes(target) || rivals.length === 1) return target;
    return rivals.find((rival) => this.#baseOf(rival) === this.#baseOf(this.#roots[0]));
  }

  #idOf(place: SchemaPlace): string | undefined {
    const isModern = /draft(-0[6-9]|\/20)/.test(stringAt(this.#roots[0], '$schema') ?? '');
    return stringAt(place, '$id') || (isModern ? undefined : stringAt(place, 'id')) || undefined;
  }

  #baseOf(place: SchemaPlace): string {
    const outer = place.parent ? this.#baseOf(place.parent) : absolute(place.source.uri, NO_BASE);
    return splitFragment(absolute(this.#idOf(place) ?? '#', outer))[0];
  }

  #index(): Map<string, SchemaPlace> {
    if (this.#named) return this.#named;
    const named = (this.#named = new Map<string, SchemaPlace>());
    const add = (uri: string, place: SchemaPlace): unknown => named.has(uri) || named.set(uri, place);
    const visit = (place: SchemaPlace, outer: string, isMap: boolean): void => {
      const [base, fragment] = splitFragment(absolute(this.#idOf(place) ?? '#', outer));
      if (!place.parent) add(outer, place);
      add(base, place);
      const dynamicAnchor = stringAt(place, '$dynamicAnchor');
      for (const anchor of [fragment, stringAt(place, '$anchor'), dynamicAnchor])
        if (anchor) add(`${base}#${anchor}`, place);
      if (dynamicAnchor || place.child('$recursiveAnchor')?.value === true)
        this.#dynamicAnchors.push([dynamicAnchor ?? '', place]);
      for (const child of place.children()) {
        if (typeof child.value !== 'object' || (!isMap && DATA.has(child.key))) continue;
        visit(child, base, !isMap && MAPS.has(child.key));
      }
    };
    for (const root of this.#roots) visit(root, splitFragment(absolute(root.source.uri, NO_BASE))[0], false);
    return named;
  }
}
