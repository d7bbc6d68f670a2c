import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import {
  fileNamesUnder,
  listen,
  scratchCache,
  scratchFolder,
  serveFiles,
} from '../../model/testing/scratch.ts';
import { tinyCheckpoint, writeTinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { tinyModelGguf } from '../../model/weights/testing/checkpoint-gguf.ts';
import { runBridle, scratchFile, startBridle } from '../testing/run-bridle.ts';
import { PARAMETERS } from './parameters.ts';
import { parseParameter, settingsOfFlags } from './settings.ts';

vi.mock('../../engine/index.ts', { spy: true });
vi.setConfig({ testTimeout: 60_000 });

let model: string;
beforeEach(async () => {
  await scratchCache();
  model = await writeTinyCheckpoint(await scratchFolder());
});

const run = (...args: string[]) => runBridle(['run', model, 'Hi', ...args]);
const chat = (...lines: string[]) => runBridle(['run', model], lines.join('\r\n'));

describe('bridle run', () => {
  it('prints only an answer that fits the grammar, however that is given', async () => {
    const grammar = ' root ::= "[" [0-9]{3} "]" ';
    const inline = await run('--grammar', grammar, '--seed', '1');
    expect(inline).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\[\d{3}]\n$/) });
    expect(inline.stderr).toMatch(/^warning: The constraint overruled the text from offset 1 [^\n]*\n$/);
    expect(await run('--grammar-file', await scratchFile('a.bnf', grammar), '-s', '1')).toEqual(inline);
  });

  it("takes a value that is spelt as one of llama.cpp's flags", async () => {
    expect(await run('--regex', '-ngl')).toEqual({ code: 0, stdout: '-ngl\n', stderr: '' });
  });

  it('takes json, a schema or its file as the format', async () => {
    const schema = '{"enum": [[true], [null]]}';
    expect(JSON.parse((await run('--format', 'json', '-n', '20')).stdout)).toBeTypeOf('object');
    expect((await run('--format', schema)).stdout).toMatch(/^\[(true|null)]\n$/);
    expect((await run('--format', await scratchFile('a.json', schema))).stdout).toMatch(/^\[(true|null)]\n$/);
  });

  it('flags output that is cut short, and fails if it no longer fits', async () => {
    expect(await run('-n', '3', '--ignore-eos')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('cut off by the token limit'),
    });
    expect(await run('--grammar', 'root ::= "abc"', '--stop', 'b')).toEqual({
      code: 1,
      stdout: 'a\n',
      stderr: expect.stringContaining('cut off by the stop string "b"'),
    });
    expect(await run('--regex', 'a*\\.', '-n', '5', '-l', '97+100')).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^a+\.\n$/),
      stderr: expect.stringContaining('steered'),
    });
  });

  it.each([
    [['--grammar', 'root ::= a'], 1, '--grammar:1:10: '],
    [['--grammar', 'root ::= "a"', '--format', 'json'], 2, 'cannot be used with'],
    [['--format', 'xml'], 2, '--format takes json'],
    [['--top-p', '2'], 2, '--top-p must be a number from 0 to 1, not 2'],
    [['--temp', '0,5'], 2, '--temp must be'],
    [['--samplers', 'top_k;samplers'], 2, '--samplers must be one of'],
    [['--format', 'json', '--as', 'yaml'], 1, '--as and --format must agree'],
    [['--tool-choice', 'required'], 2, 'need --tools'],
    [['--threads', 'many'], 2, 'Give a whole number'],
    [['-ngl', '99'], 2, 'Use --native'],
    [['-fa', 'on'], 2, "-fa is a flag of llama.cpp's"],
    [['--weights', 'q4'], 2, 'exact'],
    [[], 1, 'There is no file "absent.gguf"'],
  ])('refuses %j before it loads a model', async (args, code, message) => {
    const result = await runBridle(['run', 'absent.gguf', 'Hi', ...args]);
    expect(result).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
  });

  it.each([
    [['--ctx-size', '2'], 'Shorten it, or raise --ctx-size.'],
    [['--ctx-size', '999999'], '--ctx-size is 999999.'],
    [['--regex', '[a-z]{9}', '-n', '1'], 'fits --n-predict of 1.'],
    [['-l', '99999+1'], '--logit-bias names token 99999'],
  ])("words the engine's refusal of %j with flags", async (args, message) => {
    expect(await run(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
  });

  it('runs a GGUF as it runs the checkpoint that it was made from, on any number of threads', async () => {
    const file = await scratchFile('tiny.gguf', (await tinyModelGguf()).bytes);
    const flags = ['--regex', '[a-z]{24}', '--temp', '0'];
    const expected = await run(...flags);
    expect(expected.stdout).toMatch(/^[a-z]{24}\n$/);
    for (const threads of ['1', '2', '-1'])
      expect(await runBridle(['run', file, 'Hi', ...flags, '-t', threads])).toEqual(expected);
  });

  it('hands --threads and --weights to the engine', async () => {
    await run('-n', '1', '--threads', '3', '--weights', 'exact');
    expect(createEngine).toHaveBeenLastCalledWith(expect.objectContaining({ threads: 3, weights: 'exact' }));
  });

  it('says why --native runs on the CPU', async () => {
    expect(await run('--native', '--regex', 'ok')).toEqual({
      code: 0,
      stdout: 'ok\n',
      stderr: expect.stringMatching(/^note: Running on the CPU\. .*(GPU|webgpu)/),
    });
  });

  it("turns each sampling flag into one of the engine's fields", () => {
    const values = { number: '1', switch: 'true', list: 'a', sequence: 'top_k', bias: '1+1' };
    for (const parameter of PARAMETERS) {
      expect(Object.keys(parseParameter(parameter, '', [values[parameter.type]]))).toEqual([parameter.field]);
    }
    const flags = { numPredict: ['-1'], stop: ['\\n'], reversePrompt: ['x'], logitBias: ['2-inf', '3+.5'] };
    expect(settingsOfFlags(flags)).toEqual({
      maxTokens: -1,
      stop: ['\n', 'x'],
      logitBias: [
        [2, false],
        [3, 0.5],
      ],
    });
  });
});

describe('tools', () => {
  const parameters = { type: 'object', properties: { n: { const: 1 } }, required: ['n'] };
  const toolsFile = () =>
    scratchFile('tools.json', JSON.stringify([{ type: 'function', function: { name: 'f', parameters } }]));
  // The instructions for tools are long, and the tiny tokenizer takes a token for each byte.
  const roomyModel = async () =>
    writeTinyCheckpoint(await scratchFolder(), { config: { max_position_embeddings: 4096 } });

  it("prints a call as a line of JSON, under a LocalAI file's settings", async () => {
    const yaml =
      'parameters: {model: a.gguf, seed: 1}\nfunction: {disable_no_action: true, grammar: {schema_type: llama3.1}}';
    const flags = ['--tools', await toolsFile(), '--local-ai', await scratchFile('a.yaml', yaml)];
    const { code, stdout, stderr } = await runBridle(['run', await roomyModel(), 'Hi', ...flags]);
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ id: expect.any(String), name: 'f', arguments: { n: 1 } });
    expect(stderr).toContain('`parameters.model` has no effect');
  });

  it('feeds a result back in the REPL, and only to a call', async () => {
    const flags = ['--tools', await toolsFile(), '--tool-choice', 'f', '--seed', '1'];
    const { stdout, stderr } = await runBridle(
      ['run', await roomyModel(), ...flags],
      '/result 0\nHi\n/result 7\n',
    );
    expect(stderr).toBe('error: No tool call is waiting for a result.\n');
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).name),
    ).toEqual(['f', 'f']);
  });
});

describe('the REPL', () => {
  it('changes the constraint from turn to turn, until /bye', async () => {
    const { code, stdout, stderr } = await chat(
      '/set grammar root ::= "one"',
      'a',
      '/set grammar """',
      'root ::= word',
      'word ::= "two""""',
      '"""b',
      '/bye',
      '"""',
      '/set format {"const": 3}',
      '/set nogrammar',
      '/etc/hosts is a file',
      '/bye',
      'unread',
    );
    expect({ code, stdout }).toEqual({ code: 0, stdout: 'one\ntwo\n3\n' });
    expect(stderr).toContain('Set the format, in place of the grammar.');
  });

  it('keeps its settings through a bad command, and ends with 1', async () => {
    const { code, stdout, stderr } = await chat(
      '/set regex a{0,9}',
      '/set parameter logit_bias 97+100',
      '/set parameter num_predict 2',
      '/set grammar root ::= (',
      '/set parameter num_predict many',
      '/set parameter temprature 0',
      'Hi',
      '/show',
    );
    expect(code).toBe(1);
    expect(stdout).toMatch(/^aa?\n$/);
    expect(stderr).toMatch(
      /\/set grammar:1:\d+: [^]*num_predict must be[^]*nearest is temperature[^]*n_predict: 2/,
    );
  });

  it('remembers the conversation until /clear', async () => {
    const { stderr } = await chat('/set regex a', '/set verbose', 'Hi', 'Hi', '/clear', 'Hi');
    const [first, second, third] = Array.from(stderr.matchAll(/(\d+) prompt tokens/g), ([, count]) =>
      Number(count),
    );
    expect(second).toBeGreaterThan(first);
    expect(third).toBe(first);
  });
});

describe('bridle serve', () => {
  it('answers with the flags as defaults, until it is interrupted', async () => {
    const { terminal, output, finished } = startBridle([
      'serve',
      model,
      '--port',
      '0',
      '-n',
      '3',
      '-l',
      '97+100',
    ]);
    try {
      await vi.waitUntil(() => output.stdout || output.stderr, { timeout: 30_000 });
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout) ?? [];
      const response = await fetch(`${url}/completion`, { method: 'POST', body: '{"prompt": "Hi"}' });
      expect(await response.json()).toMatchObject({ content: 'aaa' });
    } finally {
      terminal.emit('SIGINT');
    }
    expect((await finished).code).toBe(0);
  });

  it('says that a port is taken', async () => {
    const { port } = new URL(await listen(createServer()));
    expect(await runBridle(['serve', model, '--port', port])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another --port'),
    });
  });
});

describe('bridle pull', () => {
  it('stores a model for use with no network, and copies it whole', async () => {
    const files = tinyCheckpoint({ shards: 2 });
    const hub = await serveFiles(files);
    const folder = join(await scratchFolder(), 'new');
    const { code, stderr } = await runBridle(['pull', 'a/b', '--hub', hub.origin, '--to', folder]);
    expect(code).toBe(0);
    expect(stderr).toMatch(/Downloading \[#{20}] 100%/);
    expect((await fileNamesUnder(folder)).sort()).toEqual([...files.keys()].sort());
    for (const [name, bytes] of files) expect(bytes.equals(await readFile(join(folder, name)))).toBe(true);

    hub.stop();
    expect((await runBridle(['run', 'a/b', 'Hi', '--hub', hub.origin, '--regex', 'ok'])).stdout).toBe('ok\n');
  });
});
