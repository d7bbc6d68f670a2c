import { expect, test } from '../support/fixtures.ts';

const FRANCE = 'What is the capital of France, and what is it known for?';
/** The test model's 24 greedy tokens in PyTorch (transformers 5.17, float32). */
const PYTORCH_ANSWER =
  'The capital of France is Paris. Paris is known for its iconic landmarks, museums, and cultural institutions, including the E';

const yesOrNo = { grammar: 'root ::= "yes" | "no"', prompt: 'Is Paris the capital of France?' };

test('the opening example gets a right answer', async ({ loaded }) => {
  expect(JSON.parse(loaded.firstAnswer)).toEqual({ name: 'Ada Lovelace', born: 1815, city: 'London' });
});

for (const { name, grammar, prompt, fits } of [
  {
    name: 'number pair',
    grammar: String.raw`root ::= "[" [0-9]+ ", \"" [a-z]+ "\"]"`,
    prompt: 'How many legs does a spider have? Give the number in digits, then as a word.',
    fits: /^\[[0-9]+, "[a-z]+"\]$/,
  },
  { name: 'yes or no', ...yesOrNo, fits: /^(yes|no)$/ },
]) {
  test(`${name}: the answer fits with the grammar, and does not without it`, async ({ loaded }) => {
    expect(await loaded.run({ grammar, prompt })).toMatch(fits);
    await expect(loaded.status).toContainText('The answer fits the grammar');

    const free = await loaded.run({ prompt, maxTokens: 48 });
    expect(free).not.toBe('');
    expect(free).not.toMatch(fits);
    await expect(loaded.status).toContainText(/Unconstrained|Cut off/);
  });
}

for (const [name, grammar] of [
  ['no grammar', undefined],
  ['a grammar that allows everything', 'root ::= .*'],
]) {
  test(`greedy output with ${name} is PyTorch's`, async ({ loaded }) => {
    expect(await loaded.run({ grammar, prompt: FRANCE, maxTokens: 24 })).toBe(PYTORCH_ANSWER);
    await expect(loaded.status).toContainText(/Cut off.*24 tokens/);
    await expect(loaded.page.getByText(/^24 tokens · [\d.]+ tokens\/s$/)).toBeVisible();
  });
}

test('an answer is steered to a valid ending at the limit, or refused if none fits', async ({ loaded }) => {
  const job = { grammar: 'root ::= "<p>" [^<]{80,} "</p>"', prompt: FRANCE };
  expect(await loaded.run({ ...job, maxTokens: 12 })).toMatch(/^<p>[^<]{80,}<\/p>$/);
  await expect(loaded.status).toContainText(/Cut short.*valid ending.*12 tokens/);

  expect(await loaded.run({ ...job, maxTokens: 2 })).toBe('');
  await expect(loaded.status).toContainText('No whole answer was found');
});

test('output streams, faults stay live meanwhile, and Stop then Run works', async ({ loaded }) => {
  await loaded.fill({ grammar: 'root ::= [a-z ]{1900}', prompt: 'Tell a long story.', maxTokens: 1900 });
  await loaded.runButton.click();
  await expect(loaded.output).toHaveText(/^[a-z ]{20,}$/);
  await loaded.grammar.fill('root ::= typo');
  await expect(loaded.problems).toContainText('typo');
  await expect(loaded.status).toHaveText('Generating');

  await loaded.stopButton.click();
  expect(await loaded.finished()).toMatch(/^[a-z ]+$/);
  await expect(loaded.status).toContainText('Stopped');

  expect(await loaded.run({ prompt: FRANCE })).toBe(PYTORCH_ANSWER);
});

test('a seed repeats its text, and another seed does not', async ({ loaded }) => {
  const job = { grammar: 'root ::= [a-z ]+', prompt: 'Invent some words.', temperature: 2, maxTokens: 8 };
  const first = await loaded.run({ ...job, seed: 1 });
  expect(await loaded.run({ ...job, seed: 2 })).not.toBe(first);
  expect(await loaded.run({ ...job, seed: 1 })).toBe(first);
});

test('markup is shown as text, and is no longer called valid once the grammar changes', async ({
  loaded,
}) => {
  const grammar = String.raw`root ::= " <b>é</b>\n🐴 "`;
  expect(await loaded.run({ grammar, prompt: 'Hello' })).toBe(' <b>é</b>\n🐴 ');
  await expect(loaded.status).toContainText('Complete');
  await loaded.grammar.fill(yesOrNo.grammar);
  await expect(loaded.status).toContainText('Out of date');
});

test('a token that the model lacks is refused, and the next run works', async ({ loaded }) => {
  expect(await loaded.run({ grammar: 'root ::= <no-such-token>', prompt: 'Hello' })).toBe('');
  await expect(loaded.status).toContainText('Grammar refused');
  await expect(loaded.problems).toContainText('<no-such-token>');
  expect(await loaded.run(yesOrNo)).toMatch(/^(yes|no)$/);
});
