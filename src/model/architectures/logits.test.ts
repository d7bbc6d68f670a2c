import { describe, expect, it } from 'vitest';
import { architectureCase } from '../testing/cases/architecture-cases.ts';
import { faultOf, TOLERANCES } from '../testing/cases/device-case.ts';
import { testArchitectures } from '../testing/device-suites.ts';
import { outlineGguf } from '../testing/models/outline-gguf.ts';
import { TINY_MODELS } from '../testing/models/tiny-models.ts';
import { openReferenceRunner } from '../testing/reference/reference-runner.ts';
import { openGguf } from '../weights/gguf/open-gguf.ts';
import { storedBytes } from '../weights/testing/write-gguf.ts';
import { FAMILIES } from './index.ts';

// The reference rounds nothing, so what is left is llama.cpp's 16-bit table of GELU.
const MODEL_TOLERANCE = 0.003;

testArchitectures(openReferenceRunner, { model: MODEL_TOLERANCE });

it('has a recording of every family', () => {
  const recorded = new Set(Object.values(TINY_MODELS).map(({ architecture }) => architecture));
  expect([...recorded].sort()).toEqual(Object.keys(FAMILIES).sort());
});

describe('the very file that llama.cpp read', () => {
  it.each(Object.keys(TINY_MODELS))('%s', async (name) => {
    const weights = await openGguf([storedBytes(await outlineGguf(TINY_MODELS[name]))]);
    const { run, tolerance } = architectureCase(name, weights);
    expect(faultOf(await run(openReferenceRunner), TOLERANCES[tolerance])).toBeUndefined();
  });
});
