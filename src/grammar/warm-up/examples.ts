import { Dice } from '../writers/sample/dice.ts';

/** A schema, with a value that fits it. */
export type Example = [schema: object, value: unknown];
type Maker = (dice: Dice, item: () => Example) => Example;

/** Fewer leave the first masks slower, and more gain little for the time that they add to making a vocabulary. */
const RANDOM_EXAMPLES = 60;

const WORDS = 'id name type title status created url count tags value user item size path key data'.split(
  ' ',
);
const TEXTS = [
  'The "quick" café, v2.0\n(see below).',
  'Ada Lovelace',
  '',
  'An example, with some more words',
];

const word = (dice: Dice): string => dice.pick(WORDS);
const words = (dice: Dice, count: number): string[] => [
  ...new Set(
    Array.from(
      { length: count },
      () => word(dice) + dice.pick(['', `_${word(dice)}`, word(dice).toUpperCase()]),
    ),
  ),
];
const string = (more: object, text: string): Example => [{ type: 'string', ...more }, text];

/** Their automata are the same in every schema, and are kept. */
const FORMATS = Object.entries({
  'date-time': '2026-03-14T09:26:53.589+01:00',
  uri: 'https://www.example.com:8080/docs/a%20b.html?page=2&q=x#top',
  email: 'ada.lovelace@mail.example.com',
  date: '1999-12-31',
  uuid: '123e4567-e89b-12d3-a456-426614174000',
});

function objectOf(dice: Dice, members: Example[], more: object = {}): Example {
  const entries = words(dice, members.length).map((key, index) => [key, members[index]] as const);
  const schema = {
    type: 'object',
    properties: Object.fromEntries(entries.map(([key, [schema]]) => [key, schema])),
    required: entries.slice(0, dice.between(0, 3)).map(([key]) => key),
    ...(dice.chance(1 / 3) && { additionalProperties: false }),
    ...more,
  };
  return [schema, Object.fromEntries(entries.map(([key, [, value]]) => [key, value]))];
}

const USUAL_SCALARS: Maker[] = [
  (dice) => string({ description: word(dice) }, dice.pick(TEXTS)),
  (dice) => string({}, word(dice)),
  (dice) => string({ title: word(dice) }, word(dice)),
  (dice) => [{ type: 'integer' }, dice.between(0, 4999)],
  (dice) => [{ type: 'number' }, dice.between(0, 799) / 8 - 20],
  (dice) => [{ type: 'boolean' }, dice.chance(1 / 2)],
  (dice) => [{ type: ['string', 'null'] }, dice.chance(1 / 2) ? null : word(dice)],
  (dice) => {
    const members = words(dice, 4);
    return string({ enum: members }, members[0]);
  },
];

const RARER_SCALARS: Maker[] = [
  (dice) => string({ minLength: dice.between(0, 1), maxLength: dice.between(20, 219) }, 'Ada Lovelace'),
  (dice) => [{ type: 'integer', minimum: dice.between(0, 1), maximum: dice.between(400, 403) }, 365],
  () => [{ type: 'number', minimum: 0 }, 0.5],
  (dice) => [{ enum: [word(dice), 3, null] }, 3],
  (dice) => string({ pattern: `^[A-F]{2}-[0-9]{2,${dice.between(4, 12)}}$` }, 'AB-1234'),
  (dice) => string({ pattern: `^[a-z0-9]{${dice.between(2, 3)},9}$` }, 'abc1'),
  (dice) =>
    string({ pattern: '^[a-z]+(/[^/]{1,40})*$', minLength: 2, maxLength: dice.between(30, 32) }, 'a/b'),
  (dice) => string({ pattern: `v${dice.between(0, 2)}|json` }, 'a.json'),
  (dice) => string({ pattern: '^([a-z0-9_]+)*$', maxLength: dice.between(30, 69) }, 'ada_1815'),
  () => [{}, { a: [1, 'b', { c: true }], ab: {} }],
];

const USUAL_COLLECTIONS: Maker[] = [
  (dice, item) => objectOf(dice, Array.from({ length: dice.between(2, 7) }, item)),
  (_, item) => {
    const [items, value] = item();
    return [{ type: 'array', items }, [value, value]];
  },
];

const RARER_COLLECTIONS: Maker[] = [
  (dice) => [{ type: 'array', items: { type: 'string' }, uniqueItems: true }, words(dice, 6)],
  () => [
    { type: 'array', items: { enum: WORDS }, uniqueItems: true, minItems: 1 },
    ['type', 'title', 'tags'],
  ],
  () => [{ type: 'array', uniqueItems: true, maxItems: 5 }, [{ id: 'a' }, { id: 'ab' }]],
  (dice, item) => {
    const [additionalProperties, value] = item();
    return [
      { type: 'object', additionalProperties },
      Object.fromEntries(words(dice, 3).map((key) => [key, value])),
    ];
  },
  (dice, item) => {
    const [schema, value] = objectOf(dice, [item(), item()], {
      patternProperties: { '^x-': { type: 'integer' } },
    });
    return [schema, { ...(value as object), 'x-a': 1, 'x-ab': 2 }];
  },
  (dice, item) => {
    const [[first], [second, value]] = [0, 1].map(() => objectOf(dice, [item(), item()]));
    return [{ anyOf: [first, second, { type: 'null' }] }, value];
  },
  (dice) => {
    const shapeOf = (kind: string): object => ({
      type: 'object',
      properties: { kind: { const: kind }, 'größe/cm': { type: 'integer' }, [word(dice)]: { $ref: '#' } },
      required: ['kind'],
      maxProperties: 2,
    });
    return [{ oneOf: ['disc', 'dish', 'dot'].map(shapeOf) }, { kind: 'disc', 'größe/cm': 12 }];
  },
];

function randomExample(dice: Dice, depth: number): Example {
  const isCollection = depth > 0 && dice.chance(1 / 3);
  const [usual, rarer] = isCollection
    ? [USUAL_COLLECTIONS, RARER_COLLECTIONS]
    : [USUAL_SCALARS, RARER_SCALARS];
  const makers = dice.chance(1 / 8) ? rarer : usual;
  return dice.pick(makers)(dice, () => randomExample(dice, depth - 1));
}

/** Every kind of schema comes first, since code that is optimised before it has met one must be optimised again. */
export function* examples(): Generator<Example> {
  const dice = new Dice(1);
  const item = (): Example => randomExample(dice, 0);
  for (const makers of [USUAL_SCALARS, RARER_COLLECTIONS, RARER_SCALARS, USUAL_COLLECTIONS])
    yield objectOf(
      dice,
      makers.map((make) => make(dice, item)),
    );
  yield objectOf(
    dice,
    FORMATS.map(([format, text]) => string({ format }, text)),
  );
  for (let i = 0; i < RANDOM_EXAMPLES; i++)
    yield objectOf(
      dice,
      Array.from({ length: dice.between(3, 14) }, () => randomExample(dice, 2)),
    );
}
