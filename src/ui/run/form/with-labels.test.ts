import { expect, test } from 'vitest';
import { outcomeOf, unwrap } from '../../../engine/worker/outcome.ts';
import { scriptedRoutes, TEMPLATE } from '../../../http/testing/scripted-routes.ts';
import { gpuRefusal } from '../../../model/load/place.ts';
import { withLabels } from './with-labels.ts';

const prompt = 'Hi';
const grammar = 'root ::= "abc"';

/** As the page shows it, after its way from the worker. */
async function shown(work: () => Promise<unknown>) {
  const outcome = structuredClone(await outcomeOf(work));
  return Promise.resolve(outcome).then(unwrap).catch(withLabels);
}

test.each([
  [{ prompt: 'a'.repeat(5000) }, 'Shorten it, or raise "Context size".'],
  [{ prompt, grammar, maxTokens: 1 }, 'fits "Max tokens" of 1.'],
  [
    { prompt, grammar, maxTokens: 3, thinking: true },
    'Raise "Max tokens" or "Context size", or turn "Think first" off.',
  ],
  [{ prompt, topP: 7 }, '"Top-p" must be a number from 0 to 1, not 7.'],
  [{ prompt, reasoningBudget: 0.5 }, '"Thinking budget" must be an integer'],
  [{ prompt, seed: 'maxTokens' }, '"Seed" must be an integer from -1 to 4294967295, not "maxTokens".'],
  [{ prompt, toolChoice: 'required' }, '"Tool choice" asks for a call'],
  [{ prompt, grammar, triggers: [{ type: 'word', value: '\ud800' }] }, '"Trigger 1" must be'],
  [{ prompt, grammar, replay: [98] }, 'A token of this branch (token 98) is not allowed there.'],
])('case %# is worded with the labels of the controls', async (request, words) => {
  const { engine } = scriptedRoutes('abc', 'thinking' in request ? `${TEMPLATE}<think>` : TEMPLATE);
  expect(await shown(() => engine.generate(request))).toContain(words);
});

test('a failed GPU leads to the control for the CPU', async () => {
  expect(await shown(() => Promise.reject(gpuRefusal('It was lost.', true)))).toBe(
    'It was lost. Run the model on the CPU, with "Run on" set to "CPU".',
  );
});
