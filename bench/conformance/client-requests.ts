import { createEngine, type Engine } from '../../src/engine/index.ts';
import { TEST_MODEL } from '../../src/hub/catalogue.ts';
import { isDeepStrictEqual } from 'node:util';
import type { ClientRequest } from '../corpora.ts';
import type { Suite } from './suite.ts';

/** The fields of any route's reply that the checks read. */
interface Reply {
  content?: string;
  response?: string;
  message?: Message;
  choices?: { message?: Message }[];
  usage?: { total_tokens?: number };
}

interface Message {
  content?: string | null;
  tool_calls?: { function: { name: string; arguments: string | Record<string, unknown> } }[];
}

/** `resend` posts the row's request again with some fields replaced, and gives the reply's body. */
type Check = (body: string, resend: (changes: object) => Promise<string>) => boolean | Promise<boolean>;

function messageOf(body: string): Message {
  const { content, response, message, choices } = JSON.parse(body) as Reply;
  return choices?.[0].message ?? message ?? { content: content ?? response };
}

const valueOf = (body: string): unknown => JSON.parse(messageOf(body).content ?? '');

function argumentsOf(body: string): Record<string, unknown> {
  const given = messageOf(body).tool_calls?.[0].function.arguments ?? {};
  return typeof given === 'string' ? (JSON.parse(given) as Record<string, unknown>) : given;
}

function isAnswered(body: string): boolean {
  const { content, tool_calls: calls = [] } = messageOf(body);
  return Boolean(content) || calls.length > 0;
}

const hasValue =
  (expected: unknown): Check =>
  (body) =>
    isDeepStrictEqual(valueOf(body), expected);

const calling = (name: string, content: string): object => ({
  messages: [{ role: 'user', content }],
  tool_choice: { type: 'function', function: { name } },
});

/** What each row's `should` says. */
const CHECKS: Record<string, Check> = {
  'bounded-number-loses-exponent': hasValue({ tol: 2.5e-8 }),
  'optional-keys-lost-to-order': hasValue({ start: 20, end: 45 }),
  'timedelta-hours-and-seconds': hasValue({ took: 'PT1H45S' }),
  'string-ends-at-inner-quote': hasValue({ sentence: 'Press the "Save" button twice.' }),
  'parameters-beside-function': (body) => /`parameters`.*`function`/.test(body),
  async 'one-unique-items-tool-blocks-chat'(_, resend) {
    // The row's own four tokens end inside the wrapper that this model's replies have.
    const roomy = { temperature: 0, max_tokens: 80 };
    const asking = calling('load_clips', 'Load the clips ["a.mp4", "a.mp4", "a.mp4"].');
    const { clips } = argumentsOf(await resend({ ...asking, ...roomy }));
    const isUnique = Array.isArray(clips) && clips.length > 0 && new Set(clips).size === clips.length;
    return isUnique && isAnswered(await resend(roomy));
  },
  async 'ollama-python-union-type'(body, resend) {
    const orderIn = async (json: string): Promise<unknown> => {
      const asking = calling('find_order', `Call find_order with the arguments {"order": ${json}}.`);
      return argumentsOf(await resend({ ...asking, options: { temperature: 0, num_predict: 48 } })).order;
    };
    return (
      isAnswered(body) &&
      typeof (await orderIn('12')) === 'number' &&
      typeof (await orderIn('"AB-12"')) === 'string'
    );
  },
  'no-v1-prefix-null-description'(body) {
    const [usage, end] = body.trim().split('\n\n').slice(-2);
    return (
      end === 'data: [DONE]' &&
      Number((JSON.parse(usage.slice('data: '.length)) as Reply).usage?.total_tokens) > 0
    );
  },
  'empty-arguments-in-history': isAnswered,
  'empty-array-reachable': hasValue([]),
};

async function requestFault(
  engine: Engine,
  { id, path, body, status, should }: ClientRequest,
): Promise<string | undefined> {
  const post = (changes: object): Promise<Response> =>
    engine.fetch(`http://localhost${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...body, ...changes }),
    });
  if (!Object.hasOwn(CHECKS, id)) return 'has no check';
  const response = await post({});
  const text = await response.text();
  if (response.status !== status) return `gets status ${response.status}: ${text.slice(0, 200)}`;
  try {
    if (await CHECKS[id](text, async (changes) => (await post(changes)).text())) return undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  return `${should} It got ${text.slice(0, 300)}`;
}

/** Runs the requests on the test model, through the routes. */
export async function requestSuite(name: string, rows: ClientRequest[]): Promise<Suite> {
  const engine = await createEngine({ model: TEST_MODEL, contextSize: 1024, threads: 1 });
  try {
    const misses: string[] = [];
    for (const row of rows) {
      const fault = await requestFault(engine, row);
      if (fault) misses.push(`${row.id}: ${fault}`);
    }
    return { name, total: rows.length, misses, required: 1 };
  } finally {
    await engine.dispose();
  }
}
