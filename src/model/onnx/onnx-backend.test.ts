import * as ort from 'onnxruntime-web';
import { describe, expect, onTestFinished, test } from 'vitest';
import { blobFile } from '../../hub/file-store.ts';
import pytorchLogits from '../testing/pytorch-logits.json';
import { keptLogits, referenceCases, referenceTokens as tokens } from '../testing/reference-cases.ts';
import { tinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { readArchitecture } from './architecture.ts';
import { Checkpoint } from './checkpoint.ts';
import { createOnnxBackend } from './onnx-backend.ts';

async function backendFor(options, quantised = false) {
  const files = tinyCheckpoint(options);
  const weights = [...files].filter(([name]) => name.endsWith('.safetensors'));
  const backend = await createOnnxBackend(
    ort,
    readArchitecture(JSON.parse(files.get('config.json').toString())),
    await Checkpoint.open(weights.map(([, bytes]) => blobFile(new Blob([bytes])))),
    { device: 'wasm', quantised, contextSize: tokens.length },
  );
  onTestFinished(() => backend.dispose());
  return backend;
}

describe.each(Object.entries(referenceCases))('%s', (name, options) => {
  const distance = (logits) =>
    Math.max(...keptLogits(logits).map((logit, index) => Math.abs(logit - pytorchLogits[name][index])));

  test("gives PyTorch's logits whole, in parts and after a rollback", async () => {
    const backend = await backendFor(options);
    expect(distance(await backend.forward(tokens))).toBeLessThan(2e-5);

    await backend.reset();
    await backend.forward(tokens.slice(0, 7));
    await backend.forward(tokens.slice(7, -1));
    expect(distance(await backend.forward(tokens.slice(-1)))).toBeLessThan(2e-5);

    backend.truncate(20);
    await backend.forward([1, 2, 3]);
    backend.truncate(20);
    await backend.forward([tokens[20]]);
    expect(distance(await backend.forward(tokens.slice(21)))).toBeLessThan(2e-5);
  });

  test('stays near them in 8 bits', async () => {
    const backend = await backendFor(options, true);
    const drift = distance(await backend.forward(tokens));
    expect(drift).toBeGreaterThan(1e-4);
    expect(drift).toBeLessThan(0.1);
  });
});

test.each([
  [{ config: { num_hidden_layers: 3 } }, 'no tensor model.layers.2.input_layernorm.weight'],
  [{ config: { intermediate_size: 128 } }, 'has shape [96,64], but config.json implies [128,64]'],
  [{ tied: true, config: { tie_word_embeddings: false } }, 'no tensor lm_head.weight'],
])('refuses weights that do not match %j', async (options, message) => {
  await expect(backendFor(options)).rejects.toMatchObject({
    code: 'model_damaged',
    message: expect.stringContaining(message),
  });
});
