/** A schema, with a value that fits it. */
export type Example = [schema: object, value: unknown];

const NAMES = 'id name type title status description created_at userName url count tags value'.split(' ');
const TEXT = 'The "quick" café, v2.0\n(see below).';

/** Their automata are the same in every schema. */
const FORMATS = Object.entries({
  'date-time': '2026-03-14T09:26:53.589+01:00',
  uri: 'https://www.example.com:8080/docs/a%20b.html?page=2&q=x#top',
  email: 'ada.lovelace@mail.example.com',
  date: '1999-12-31',
  uuid: '123e4567-e89b-12d3-a456-426614174000',
}).map(([format, text]): Example => [{ type: 'string', format }, text]);

function scalars(round: number): Example[] {
  return [
    [{ type: 'string' }, TEXT],
    [{ type: 'integer' }, 1024 * round],
    [{ type: 'number' }, -12.75],
    [{ type: 'boolean' }, round % 2 === 0],
    [{ type: ['string', 'null'] }, round % 2 ? null : ''],
    [{ enum: ['open', `closed${round}`, 'on hold', 3] }, `closed${round}`],
    [{ type: 'string', minLength: 1, maxLength: 40 + round }, 'Ada Lovelace'],
    [{ type: 'integer', minimum: round, maximum: 5000 }, 365],
    [{ type: 'number', minimum: 0 }, 0.5],
    [{ type: 'string', pattern: `^[A-F]{2}-[0-9]{2,${4 + round}}$` }, 'AB-1234'],
    [{}, { a: [1, 'b', { c: true }], ab: {} }],
    [{ const: `v${round}` }, `v${round}`],
  ];
}

/** Each round has keys of its own, since a grammar's first output is the one that takes work. */
function objectOf(members: Example[], round: number): Example {
  const keys = members.map(
    (_, index) => NAMES[(index + round) % NAMES.length] + 'XY_z'.slice(round % 5) + (index >> 3 || ''),
  );
  const schema = {
    type: 'object',
    properties: Object.fromEntries(keys.map((key, index) => [key, members[index][0]])),
    required: keys.slice(0, round % 4),
    ...(round % 3 === 0 && { additionalProperties: false }),
  };
  return [schema, Object.fromEntries(keys.map((key, index) => [key, members[index][1]]))];
}

/** A document with all that schemas commonly have. */
function documentOf(round: number): Example {
  const plain = scalars(round);
  const [[item, first], [other, second]] = [
    objectOf(plain.slice(0, 4), round + 1),
    objectOf(plain.slice(3, 7), round + 2),
  ];
  const containers: Example[] = [
    [{ type: 'array', items: item }, [first, first]],
    [{ type: 'array', items: { type: 'string' }, uniqueItems: round % 2 === 0 }, ['red', 'rose', 'blue']],
    [{ type: 'array', items: { type: 'number' }, minItems: 1, maxItems: 5 }, [1, 2.5]],
    [
      { type: 'object', additionalProperties: { type: 'string' } },
      { en: 'Yes', es: 'Sí', est: 'Jah' },
    ],
    [{ anyOf: [item, other, { type: 'null' }] }, second],
  ];
  return objectOf([objectOf(plain, round), ...containers, FORMATS[round]], round + 3);
}

/** More would make the first masks a little quicker still, and the vocabulary much slower to make. */
export const examples = (): Example[] => FORMATS.map((_, round) => documentOf(round));
