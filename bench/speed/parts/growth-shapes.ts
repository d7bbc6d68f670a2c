import type { Case } from '../workload.ts';

/** A family of constraints and outputs that grows in one way. */
export interface Shape {
  name: string;
  size: number;
  kind: Case['kind'];
  /** `word` gives a new word at each call, so that no two cases share their states. */
  make(size: number, word: () => string): { source: string; text: string };
}

const repeat = <Item>(count: number, item: () => Item): Item[] => Array.from({ length: count }, item);

const jsonCase = (schema: object, value: unknown): ReturnType<Shape['make']> => ({
  source: JSON.stringify(schema),
  text: JSON.stringify(value),
});

const objectOf = (properties: object, required: string[]): object => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

function wideObject(size: number, word: () => string, areRequired: boolean): ReturnType<Shape['make']> {
  const keys = repeat(size, word);
  return jsonCase(
    objectOf(Object.fromEntries(keys.map((key) => [key, { type: 'string' }])), areRequired ? keys : []),
    Object.fromEntries(keys.map((key) => [key, word()])),
  );
}

export const SHAPES: Shape[] = [
  {
    // The bound makes every item a new state; without one, all items after the first would be cache hits.
    name: 'length: items under maxItems',
    size: 30,
    kind: 'schema',
    make(size, word) {
      const key = word();
      return jsonCase(
        { type: 'array', items: objectOf({ [key]: { type: 'string' } }, [key]), maxItems: size },
        repeat(size, () => ({ [key]: word() })),
      );
    },
  },
  {
    name: 'length: words under maxLength',
    size: 50,
    kind: 'schema',
    make(size, word) {
      const [key, text] = [word(), repeat(size, word).join(' ')];
      return jsonCase(objectOf({ [key]: { type: 'string', maxLength: 2 * text.length } }, [key]), {
        [key]: text,
      });
    },
  },
  {
    name: 'length: items of a recursive list',
    size: 50,
    kind: 'gbnf',
    make(size, word) {
      const tag = word();
      return {
        source: `root ::= item | item "," root\nitem ::= "${tag}=" [a-z]+ | "(" root ")"`,
        text: repeat(size, () => `${tag}=${word()}`).join(),
      };
    },
  },
  {
    name: 'length: terms of an ambiguous sum',
    size: 10,
    kind: 'gbnf',
    make(size, word) {
      const term = word();
      return { source: `root ::= root "+" root | "${term}"`, text: repeat(size, () => term).join('+') };
    },
  },
  {
    name: 'nesting: levels',
    size: 20,
    kind: 'schema',
    make(size, word) {
      const [label, child] = [word(), word()];
      let value: object = { [label]: word() };
      for (let level = 1; level < size; level++) value = { [label]: word(), [child]: value };
      return jsonCase(objectOf({ [label]: { type: 'string' }, [child]: { $ref: '#' } }, [label]), value);
    },
  },
  {
    name: 'schema: required properties',
    size: 20,
    kind: 'schema',
    make: (size, word) => wideObject(size, word, true),
  },
  {
    name: 'schema: optional properties',
    size: 20,
    kind: 'schema',
    make: (size, word) => wideObject(size, word, false),
  },
];
