import { describe, expect, onTestFinished, test } from 'vitest';
import pytorchLogits from '../testing/pytorch-logits.json';
import { keptLogits, referenceCases, referenceTokens as tokens } from '../testing/reference-cases.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { writeTinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { loadModel } from './load-model.ts';

/** The weights are exact, but the KV cache and the inputs of attention are rounded to 16 bits. */
const EXACT = 2e-3;

async function open(checkpoint, weights) {
  const model = await writeTinyCheckpoint(await scratchFolder(), checkpoint);
  const { sequence } = await loadModel({ model, weights, contextSize: tokens.length });
  onTestFinished(() => sequence.dispose());
  return sequence;
}

describe.each(Object.entries(referenceCases))('%s', (name, checkpoint) => {
  const distance = (logits) =>
    Math.max(...keptLogits(logits).map((logit, index) => Math.abs(logit - pytorchLogits[name][index])));

  test("gives PyTorch's logits whole, in parts, after a cut and beside another continuation", async () => {
    const sequence = await open(checkpoint, 'exact');
    expect(distance(await sequence.append(tokens))).toBeLessThan(EXACT);

    sequence.cutBack(0);
    await sequence.append(tokens.slice(0, 7));
    await sequence.append(tokens.slice(7, -1));
    expect(distance(await sequence.append(tokens.slice(-1)))).toBeLessThan(EXACT);

    sequence.cutBack(20);
    const [other, rest] = await sequence.tryEach([[1, 2, 3], tokens.slice(20)]);
    expect(distance(other.at(-1))).toBeGreaterThan(0.5);
    expect(distance(rest.at(-1))).toBeLessThan(EXACT);
  });

  test('stays near them in 8 bits', async () => {
    const drift = distance(await (await open(checkpoint)).append(tokens));
    expect(drift).toBeGreaterThan(EXACT);
    expect(drift).toBeLessThan(0.15);
  });
});

test.each([
  [{ config: { num_hidden_layers: 3 } }, 'no tensor model.layers.2.'],
  [{ config: { intermediate_size: 128 } }, 'has shape [96,64], but config.json implies [128,64]'],
  [{ tied: true, config: { tie_word_embeddings: false } }, 'no tensor lm_head.weight'],
])('refuses weights that do not match %j', async (checkpoint, message) => {
  await expect(open(checkpoint)).rejects.toMatchObject({
    code: 'model_damaged',
    message: expect.stringContaining(message),
  });
});
