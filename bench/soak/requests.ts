import { Ajv } from 'ajv';
import type { GenerateRequest, GenerateResult } from '../../src/engine/index.ts';

/** How the page consumes a request. The last two stop at the first event of a stream. */
export type Manner = 'generate' | 'stream' | 'abort' | 'break';

export interface Trial {
  kind: string;
  manner: Manner;
  request: GenerateRequest;
  /** The error code or name that is due, for a bad request. */
  refusal?: string;
  /** A judge that shares no code with Bridle. */
  isValid?(result: GenerateResult): boolean;
}

type Maker = (n: number) => Omit<Trial, 'manner'>;

const ajv = new Ajv();
const NOUNS = ['river', 'horse', 'city', 'planet', 'song', 'tool', 'fruit'];
const nounOf = (n: number): string => NOUNS[n % NOUNS.length];
const matching = (pattern: string) => (result: GenerateResult) =>
  new RegExp(`^(?:${pattern})$`, 'u').test(result.text);

// Each constraint names `n`, so that no two are alike and no cache can hide a leak.
const gbnf: Maker = (n) => ({
  kind: 'GBNF',
  request: {
    completion: `Two ${nounOf(n)}s:`,
    grammar: `root ::= word (", " word){1,2} " #${n}"\nword ::= [a-z]{2,${3 + (n % 9)}}`,
  },
  isValid: matching(`[a-z]{2,${3 + (n % 9)}}(, [a-z]{2,${3 + (n % 9)}}){1,2} #${n}`),
});

const regex: Maker = (n) => {
  const pattern = ` (\\p{Lu}\\p{Ll}{1,${2 + (n % 7)}}|[0-9]{2,4})(é|😀)-${n}`;
  return {
    kind: 'regex',
    request: { completion: `A ${nounOf(n)} called`, regex: pattern },
    isValid: matching(pattern),
  };
};

function objectSchema(n: number): Record<string, unknown> {
  const properties = {
    [nounOf(n)]: { type: 'string', minLength: 1, maxLength: 6 + (n % 5) },
    count: { type: 'integer', minimum: n, maximum: 2 * n + 9 },
    tags: { type: 'array', items: { enum: ['a', 'b', null] }, maxItems: 2 },
  };
  return { type: 'object', properties, required: [nounOf(n), 'count'], additionalProperties: false };
}

const schema: Maker = (n) => ({
  kind: 'schema',
  request: { completion: `A ${nounOf(n)} in JSON: `, schema: objectSchema(n), maxTokens: 20 },
  isValid: ({ text }) => ajv.validate(objectSchema(n), JSON.parse(text)),
});

const tools: Maker = (n) => {
  const parameters = { type: 'object', properties: { n: { enum: [n, n + 1] } }, required: ['n'] };
  return {
    kind: 'tools',
    request: {
      prompt: 'Count.',
      tools: [{ type: 'function', function: { name: 'count', parameters } }],
      toolChoice: 'required',
      maxTokens: 40,
    },
    isValid: ({ toolCalls = [] }) =>
      toolCalls.length === 1 &&
      toolCalls[0].name === 'count' &&
      ajv.validate(parameters, JSON.parse(toolCalls[0].argumentsText)),
  };
};

const BAD: [refusal: string, fields: object][] = [
  ['GrammarError', { grammar: 'root ::= missing' }],
  ['GrammarError', { regex: '(open' }],
  ['GrammarError', { schema: { $ref: '#/nowhere' } }],
  ['invalid_request', { temperature: 'warm' }],
  ['prompt_too_long', { prompt: 'word '.repeat(2000) }],
  ['limit_too_small', { grammar: 'root ::= [0-9]{40}', maxTokens: 3 }],
];

const bad: Maker = (n) => {
  const [refusal, fields] = BAD[Math.floor(n / 10) % BAD.length];
  return { kind: 'bad', request: { prompt: 'Hello', ...fields }, refusal };
};

const endless: Maker = (n) => ({
  kind: 'endless',
  request: { completion: `The ${nounOf(n)}`, grammar: `root ::= [a-z ]{${900 + n}}`, maxTokens: 200 },
});

const ROUND = [gbnf, schema, regex, endless, schema, bad, gbnf, tools, regex, endless];

/** The `n`th request of the run: the same every time. */
export function trialAt(n: number): Trial {
  const make = ROUND[n % ROUND.length];
  const { request, ...trial } = make(n);
  const isOdd = (n + Math.floor(n / ROUND.length)) % 2 === 1;
  const manner = make === endless ? (isOdd ? 'abort' : 'break') : isOdd ? 'stream' : 'generate';
  return { ...trial, manner, request: { seed: n, maxTokens: 14, ...request } };
}
