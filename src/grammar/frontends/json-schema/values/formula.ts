import type { Json } from '../document/json.ts';
import type { SchemaPlace } from '../document/place.ts';

/** A set of JSON values that has not been worked out yet. Recursive schemas need that delay. */
export type Formula = { readonly id: number } & (
  | { readonly kind: 'schema'; readonly place: SchemaPlace }
  | { readonly kind: 'constant'; readonly value: Json; readonly written?: SchemaPlace }
  | { readonly kind: 'and' | 'or' | 'not'; readonly items: readonly Formula[] }
);

export const ANY: Formula = { id: 0, kind: 'and', items: [] };
export const NONE: Formula = { id: 1, kind: 'or', items: [] };

/** A key that is the same for equal values, whatever the order of their members. */
export function canonicalJson(value: Json): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson)}]`;
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)}}`;
}

/** A schema that the formula speaks of, for naming it and for blame. */
export function placeOf(formula: Formula): SchemaPlace | undefined {
  if (formula.kind === 'schema') return formula.place;
  return formula.kind === 'constant' || formula.items.length === 0 ? undefined : placeOf(formula.items[0]);
}

/** Whether `a` is within `b` by the way it is written. */
export function plainlyImplies(a: Formula, b: Formula): boolean {
  if (a === b || a === NONE || b === ANY) return true;
  if (b.kind === 'and') return b.items.every((item) => plainlyImplies(a, item));
  return a.kind === 'and' && a.items.includes(b);
}

/** Interns formulas, so that a recursive schema comes back to ones already seen. */
export class Formulas {
  readonly #known = new Map<string | SchemaPlace, Formula>();
  readonly #pairs = new Map<string, Formula>();

  schema(place: SchemaPlace): Formula {
    return this.#intern(place, (id) => ({ id, kind: 'schema', place }));
  }

  /** `written` is where the value stands in a document that says more than JavaScript's values hold. */
  constant(value: Json, written?: SchemaPlace): Formula {
    const key = written ? `@${written.source.uri}#${written.pointer}` : `=${JSON.stringify(value)}`;
    return this.#intern(key, (id) => ({ id, kind: 'constant', value, written }));
  }

  not(item: Formula): Formula {
    if (item === ANY || item === NONE) return item === ANY ? NONE : ANY;
    if (item.kind === 'not') return item.items[0];
    return this.#intern(`!${item.id}`, (id) => ({ id, kind: 'not', items: [item] }));
  }

  and(...operands: Formula[]): Formula {
    return this.#join('and', operands, ANY, NONE);
  }

  or(...operands: Formula[]): Formula {
    return this.#join('or', operands, NONE, ANY);
  }

  /** The items keep their order, which becomes the order of keys. */
  #join(kind: 'and' | 'or', operands: Formula[], identity: Formula, absorber: Formula): Formula {
    const relevant = operands.filter((operand) => operand !== identity);
    if (relevant.length < 2) return relevant[0] ?? identity;
    if (relevant.length > 2) return this.#joinAll(kind, relevant, absorber);
    // The same pairs are joined again and again as cases are told apart.
    const key = `${relevant[0].id}${kind}${relevant[1].id}`;
    let joined = this.#pairs.get(key);
    if (!joined) this.#pairs.set(key, (joined = this.#joinAll(kind, relevant, absorber)));
    return joined;
  }

  #joinAll(kind: 'and' | 'or', relevant: Formula[], absorber: Formula): Formula {
    const distinct = new Set(
      relevant.flatMap((operand) => (operand.kind === kind ? operand.items : [operand])),
    );
    const items = [...distinct];
    if (items.some((item) => item === absorber || (item.kind === 'not' && distinct.has(item.items[0]))))
      return absorber;
    if (items.length === 1) return items[0];
    return this.#intern(`${kind}${items.map(({ id }) => id).sort()}`, (id) => ({ id, kind, items }));
  }

  #intern(key: string | SchemaPlace, create: (id: number) => Formula): Formula {
    let formula = this.#known.get(key);
    if (!formula) this.#known.set(key, (formula = create(this.#known.size + 2)));
    return formula;
  }
}
