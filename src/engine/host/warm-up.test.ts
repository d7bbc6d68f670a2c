import { beforeEach, expect, it, vi } from 'vitest';
import { nextTask } from '../../async/next-task.ts';
import { warmUp } from '../../grammar/warm-up/warm-up.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import { ScriptedRunner, scriptedModel } from '../testing/scripted-model.ts';
import { ModelHost } from './model-host.ts';

vi.mock('../../grammar/warm-up/warm-up.ts');

const STEPS = 20;
let stepsTaken: number;
let host: ModelHost;
let runner: ScriptedRunner;

beforeEach(() => {
  stepsTaken = 0;
  vi.mocked(warmUp).mockImplementation(function* () {
    while (stepsTaken < STEPS) yield void stepsTaken++;
  });
  runner = new ScriptedRunner();
  host = new ModelHost(scriptedModel(runner));
  return () => host.end();
});

async function stepsAfter(tasks: number) {
  for (let task = 0; task < tasks; task++) await nextTask();
  return stepsTaken;
}

const ask = (fields: object) => host.applyTemplate(parseRequest({ prompt: 'Hi', ...fields }).request);

it('holds up neither the load nor other tasks, and goes on past a request with no constraint', async () => {
  expect(stepsTaken).toBe(0);
  expect(await stepsAfter(3)).toBeLessThan(STEPS / 2);
  await ask({});
  expect(await stepsAfter(2 * STEPS)).toBe(STEPS);
});

it('waits while the model writes, and then goes on', async () => {
  const counts: number[] = [];
  runner.duringPass = async () => counts.push(await stepsAfter(STEPS));
  await host.generate(parseRequest({ prompt: 'Hi' }).request, new AbortController().signal, () => {});
  expect(Math.max(...counts)).toBe(1);
  expect(await stepsAfter(2 * STEPS)).toBe(STEPS);
});

it.each([
  ['the first constraint', () => ask({ regex: 'yes' })],
  ['the end of the host', () => host.end()],
])('stops at %s', async (_, interrupt) => {
  const before = await stepsAfter(3);
  expect(before).toBeGreaterThan(0);
  await interrupt();
  expect(await stepsAfter(STEPS)).toBe(before);
});
