import { expect, test, vi } from 'vitest';
import { spell } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { engineOn } from '../../engine/testing/engine-on.ts';
import { ModelHost } from '../../engine/host/model-host.ts';
import { ScriptedRunner, scriptedModel } from '../../engine/testing/scripted-model.ts';
import type { Engine } from '../../engine/index.ts';
import { freeRequestFor } from './free-request.ts';
import { jobOf, requestFor, type RunSpec } from './run-spec.ts';
import { EMPTY_REPLY, readByFrame, withEvents } from './reply.ts';
import { defaultSettings } from './settings.ts';
import { inFlow } from './tokens/spelling.ts';
import { chunksOf, textReadBefore } from './tokens/steps.ts';

// No frame ever comes, as in a hidden tab.
vi.stubGlobal('requestAnimationFrame', () => 0);

const jobFor = (source: string, kind = 'gbnf') =>
  jobOf({ constraint: { kind, source }, system: '', prompt: 'Hi' }, { ...defaultSettings, maxTokens: 400 });

async function replyTo(job: RunSpec, wanted: string) {
  const runner = Object.assign(new ScriptedRunner(), { reply: spell(wanted) });
  const engine = engineOn(new ModelHost(scriptedModel(runner)));
  let reply = EMPTY_REPLY;
  await readByFrame(engine.stream(await requestFor(job)), (events) => {
    reply = withEvents(reply, events, job.fork);
  });
  return reply;
}

test('a branch keeps what was recorded before it, and the candidates at its fork', async () => {
  const job = jobFor('root ::= [ab] "-" [ab] [ab]');
  const { steps } = await replyTo(job, 'x-aa');
  const branch = await replyTo({ ...job, fork: { steps: steps.slice(0, 3), token: spell('b')[0] } }, 'x-aa');
  expect(branch.text).toBe('a-ba');
  expect(branch.steps.map(({ origin }) => origin)).toEqual(['overruled', 'forced', 'replayed', 'chosen']);
  expect(branch.steps[2].choice).toEqual(steps[2].choice);
  expect(textReadBefore(branch.steps, 3)).toBe('a-b');
});

test('every token has something to show, and lies in one chunk', async () => {
  const { steps } = await replyTo(jobFor('root ::= [^\\n]* "\\n" "a"{300}'), 'é\n');
  expect(steps.slice(0, 3).map(inFlow)).toEqual(['‹C3›', 'é', '↵\n']);
  expect(chunksOf(steps).map(({ start }) => start)).toEqual([0, 240]);
  expect(chunksOf(steps).flatMap((chunk) => chunk.steps)).toEqual(steps);
});

test("a comparison has the seed and the schema's description, but no constraint", async () => {
  const job = jobFor('{"type": "object", "properties": {"age": {"type": "integer"}}}', 'schema');
  const request = await freeRequestFor({ ...job, isComparison: true }, {} as Engine, []);
  expect(request).not.toHaveProperty('schema');
  expect(request.seed).toBe(job.settings.seed);
  expect(request.messages?.map(({ content }) => content)).toEqual([expect.stringContaining('age'), 'Hi']);
});
