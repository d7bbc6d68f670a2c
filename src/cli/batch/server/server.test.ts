import { describe, expect, it } from 'vitest';
import { runBridle } from '../../testing/run-bridle.ts';
import { stubServer } from '../testing/stub-server.ts';

const SCHEMA =
  '{"type":"object","properties":{"n":{"type":"integer","multipleOf":7},"id":{"const":12345678901234567891}},"required":["n"]}';

async function send(origin: string, cells: string[], ...flags: string[]) {
  const input = cells.map((Text) => JSON.stringify({ Text })).join('\n');
  const ran = await runBridle(['run', 'm', '<{Text}>', '--input', '-', '--server', origin, ...flags], input);
  return {
    ...ran,
    rows: ran.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

describe('bridle run --server', () => {
  it.each([
    [
      'llama.cpp',
      ['--format', SCHEMA, '-n', '9'],
      '{"n": 7}',
      { grammar: expect.stringContaining('12345678901234567891'), max_tokens: 9, temperature: 0 },
    ],
    [
      'llama.cpp',
      ['--choices', 'a.b,c'],
      'a.b',
      { grammar: expect.stringContaining('"a.b" | "c"'), temperature: 0 },
    ],
    [
      'vllm',
      ['--format', SCHEMA],
      '{"n":7}',
      { response_format: { json_schema: { schema: JSON.parse(SCHEMA) } } },
    ],
    [
      'vllm',
      ['--regex', 'a+', '--repeat-penalty', '2'],
      'aa',
      { structured_outputs: { regex: 'a+' }, repetition_penalty: 2 },
    ],
    ['vllm', ['--grammar', 'root ::= "a"'], 'a', { structured_outputs: { grammar: 'root ::= "a"\n' } }],
    ['vllm', ['--choices', 'a,b'], 'b', { structured_outputs: { choice: ['a', 'b'] } }],
    [
      'ollama',
      ['--format', SCHEMA, '-n', '9', '-c', '99'],
      '{"n":7}',
      { format: JSON.parse(SCHEMA), options: { num_predict: 9, num_ctx: 99 }, stream: false },
    ],
    ['ollama', ['--choices', 'a,b'], '"b"', { format: { enum: ['a', 'b'] } }],
    ['openai', ['--format', 'json'], '{}', { response_format: { type: 'json_schema' } }],
  ] as const)('asks %s in its own form for %j', async (kind, flags, reply, body) => {
    const { origin, bodies } = await stubServer(kind, () => reply);
    expect(await send(`${origin}/v1/`, ['x'], ...flags)).toMatchObject({ code: 0, rows: [{ status: 'ok' }] });
    expect(JSON.parse(bodies[0])).toMatchObject({ model: 'm', ...body });
  });

  it('checks every reply here, whatever its layout, and keeps long integers', async () => {
    const { origin, bodies } = await stubServer('vllm', (cell) =>
      cell === 'cut' ? ['{"n": 7', 'length'] : cell,
    );
    const cells = ['{\n "id":12345678901234567891, "n":14}\n', '{"n": 100}', 'Sure!', 'cut'];
    const { code, rows, stdout } = await send(origin, cells, '--format', SCHEMA, '--parallel', '3');
    expect(code).toBe(1);
    expect(rows.map(({ status, text }) => [status, text])).toEqual([
      ['ok', undefined],
      ['failed', '{"n": 100}'],
      ['failed', 'Sure!'],
      ['cut_off', '{"n": 7'],
    ]);
    expect(rows[1].error.message).toContain('/n breaks `multipleOf: 7`.');
    expect(rows.filter((row) => 'value' in row)).toHaveLength(1);
    expect(stdout).toContain('"value":{"id":12345678901234567891,"n":14}');
    expect(bodies[0]).toContain('"const":12345678901234567891');
  });

  it('takes an undeclared key, unless told not to', async () => {
    const { origin } = await stubServer('vllm', (cell) => cell);
    const statusWith = async (...flags: string[]) =>
      (await send(origin, ['{"n": 7, "x": 1}'], '--format', SCHEMA, ...flags)).rows[0].status;
    expect([await statusWith(), await statusWith('--extra-properties', 'forbid')]).toEqual(['ok', 'failed']);
  });

  it('waits for a busy server, records a row that it refuses, and stops at a wrong key', async () => {
    const statuses = [429, 503, 200, 400, 401];
    const { origin } = await stubServer('llama.cpp', (cell, response) => {
      const status = statuses.shift();
      if (status === 200) return cell;
      response.writeHead(status, { 'Retry-After': '0' }).end('{"error": {"message": "No."}}');
    });
    expect(await send(origin, ['a', 'b', 'c', 'd'])).toMatchObject({
      code: 1,
      rows: [{ value: 'a' }, { status: 'failed', error: { message: 'The server answered HTTP 400: No.' } }],
      stderr: expect.stringContaining('HTTP 401: No. Put its key in BRIDLE_SERVER_KEY.'),
    });
  });

  it.each([
    [['--regex', 'a'], 'no grammar, regex or YAML'],
    [['--format', '{"type":"string"}', '--xtc-probability', '1'], '--xtc-probability cannot be sent'],
    [['--choices', 'a,b', '--calibrate'], 'cannot be used with'],
  ])('refuses what Ollama cannot do: %j', async (flags, message) => {
    const { origin, bodies } = await stubServer('ollama', () => '');
    expect(await send(origin, ['x'], ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(bodies).toEqual([]);
  });
});
