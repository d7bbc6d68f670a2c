import { appendFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { lock } from '../../hub/store/lock.node.ts';
import { scratchCache, scratchFolder } from '../../model/testing/scratch.ts';
import { writeTinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { runBridle, startBridle } from '../testing/run-bridle.ts';
import { stubServer } from './testing/stub-server.ts';

vi.setConfig({ testTimeout: 60_000 });

const ROWS = 'Text;Want\r\na;A\r\n"b\r\nb";x\r\n\r\n=c;=C\r\nd;D\r\n';
let folder: string;
const at = (name: string) => join(folder, name);
const read = (name: string) => readFile(at(name), 'utf8');
const refusal = (code: number, message: string) => ({ code, stderr: expect.stringContaining(message) });

beforeEach(async () => {
  folder = await scratchFolder();
  await writeFile(at('in.csv'), ROWS);
});

/** A run that has written two rows, and waits for its third until `interrupt` is called. */
async function stalledRun(output: string) {
  let stalls = true;
  const { origin, bodies } = await stubServer('llama.cpp', (cell) =>
    stalls && cell === '=c' ? undefined : cell.toUpperCase(),
  );
  const args = ['run', 'm', '<{Text}>', '--input', at('in.csv'), '--output', at(output), '--server', origin];
  const { terminal, finished } = startBridle(args);
  await vi.waitFor(() => expect(bodies).toHaveLength(3), 55_000);
  async function interrupt() {
    terminal.emit('SIGINT');
    expect(await finished).toMatchObject(refusal(130, 'Stopped after 2 of 4 rows'));
    stalls = false;
  }
  return { args, bodies, interrupt };
}

describe('a run that was stopped', () => {
  const WHOLE =
    '\uFEFFText;Want;value;status;confidence;note\r\na;A;A;ok;;\r\n"b\nb";x;"B\nB";ok;;\r\n"\'=c";"\'=C";"\'=C";ok;;\r\nd;D;D;ok;;\r\n';
  const cut = async (name: string, length: number) =>
    writeFile(at(name), (await read(name)).slice(0, -length));

  it.each(
    Object.entries({
      'as it was left': async () => {},
      'with its last line torn': () => cut('out.csv', 9),
      'with a scrap after its last line': () => appendFile(at('out.csv'), '"\'=c";'),
      'with its output empty': () => writeFile(at('out.csv'), ''),
      'with its journal torn': () => appendFile(at('out.csv.unfinished'), '{"status":"o'),
    }),
  )('resumes %s, and scores every row once', async (_, damage) => {
    const { args, bodies, interrupt } = await stalledRun('out.csv');
    await interrupt();
    await damage();
    expect(await runBridle([...args, '--expected', 'Want', '--parallel', '2'])).toMatchObject({
      code: 0,
      stdout: 'Accuracy: 75.0% (3 of 4 rows right)\n',
    });
    expect(await read('out.csv')).toBe(WHOLE);
    expect(bodies).toHaveLength(5);
    expect(await readdir(folder)).toEqual(['in.csv', 'out.csv']);
    expect(await runBridle(args)).toMatchObject(refusal(1, 'is not an unfinished run'));
  });

  it('is left alone by any other run, and by its own once it has been edited', async () => {
    const { args, interrupt } = await stalledRun('out.jsonl');
    expect(await runBridle(args)).toMatchObject(refusal(1, 'Another run is writing this file now'));
    await interrupt();
    const left = await read('out.jsonl');
    expect(left.split('\n')[0]).toBe(
      '{"input":{"Text":"a","Want":"A"},"status":"ok","value":"A","overruled":[]}',
    );

    for (const [part, changed] of Object.entries({
      prompt: args.with(2, '<{Want}>'),
      model: args.with(1, 'other'),
      constraint: [...args, '--regex', '.*'],
      settings: [...args, '--seed', '1'],
    })) {
      expect(await runBridle(changed)).toMatchObject(refusal(1, `differs in its ${part}.`));
    }
    await writeFile(at('in.csv'), ROWS.replace('d;', 'e;'));
    expect(await runBridle(args)).toMatchObject(refusal(1, 'differs in its input.'));
    expect(await read('out.jsonl')).toBe(left);

    await writeFile(at('in.csv'), ROWS);
    for (const edited of [left.replace('"A"', '"Z"'), `${left}My notes\n`, 'My notes']) {
      await writeFile(at('out.jsonl'), edited);
      expect(await runBridle(args)).toMatchObject(refusal(1, 'was changed after its run stopped'));
      expect(await read('out.jsonl')).toBe(edited);
    }
    await writeFile(at('out.jsonl.unfinished'), (await read('out.jsonl.unfinished')).replace(':1,', ':2,'));
    expect(await runBridle(args)).toMatchObject(refusal(1, 'Another version of Bridle'));

    await rm(at('out.jsonl'));
    expect(await runBridle(args.with(2, '<{Want}>'))).toMatchObject(refusal(0, '4 rows: 4 ok.'));
  });
});

it('locks a path with a socket file too', async () => {
  const unlock = await lock(at('a'), 'darwin');
  expect(await lock(at('a'), 'darwin')).toBeUndefined();
  unlock();
  const again = await lock(at('a'), 'darwin');
  expect(again).toBeDefined();
  again();
});

describe('bridle run --input', () => {
  const run = (model: string, prompt: string, ...flags: string[]) =>
    runBridle(['run', model, prompt, '--input', at('in.csv'), '--output', at('out.jsonl'), ...flags]);
  const rowsWritten = async () =>
    (await read('out.jsonl'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  it('finds what is wrong before the model loads, and leaves no file', async () => {
    expect(await run('no.gguf', '{Txt}')).toMatchObject(
      refusal(2, '{Txt} names no column. Did you mean "Text"?'),
    );
    expect(await run('no.gguf', '{Text}', '--expected', 'W')).toMatchObject(refusal(2, 'no column "W"'));
    expect(await run('no.gguf', '{Text}', '--calibrate')).toMatchObject(
      refusal(2, '--calibrate needs --choices'),
    );
    expect(await run('no.gguf', '{Text}', '--parallel', '2')).toMatchObject(
      refusal(2, '--parallel needs --server'),
    );
    expect(await run('no.gguf', '{Text}', '--output', at('in.csv'))).toMatchObject(
      refusal(1, 'This file exists'),
    );
    expect(await run('no.gguf', '{Text}')).toMatchObject(refusal(1, 'There is no file'));
    await appendFile(at('in.csv'), '1;2;3');
    expect(await run('no.gguf', '{Text}')).toMatchObject(refusal(1, 'in.csv: Line 8: This row has 3 cells'));
    expect(await readdir(folder)).toEqual(['in.csv']);
  });

  it('runs a model on each row, and goes on after one that is too long', async () => {
    await scratchCache();
    const model = await writeTinyCheckpoint(await scratchFolder());
    await writeFile(at('in.csv'), `Text\nx\n${'long '.repeat(2000)}\ny\n`);
    expect(await run(model, '{Text}', '--regex', '[ab]')).toMatchObject(refusal(1, '3 rows: '));
    expect(await rowsWritten()).toMatchObject([
      { input: { Text: 'x' }, value: expect.stringMatching(/^[ab]$/) },
      {
        status: 'failed',
        error: { code: 'prompt_too_long', message: expect.stringContaining('--ctx-size') },
      },
      { input: { Text: 'y' }, value: expect.stringMatching(/^[ab]$/) },
    ]);

    await rm(at('out.jsonl'));
    await run(model, '{Text}', '--choices', 'a,b', '--calibrate');
    const [first, , last] = await rowsWritten();
    // Calibrated, two rows lie either side of their mean.
    expect(first.probabilities.a).toBeCloseTo(last.probabilities.b, 6);
    expect(first.value).not.toBe(last.value);
  });
});
