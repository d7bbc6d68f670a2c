import { describe, expect, it } from 'vitest';
import { buildProgram } from '../architectures/index.ts';
import { changed, randomWeights } from '../testing/models/outline.ts';
import { PUBLISHED_MODELS } from '../testing/models/published-models.ts';
import { rowBytes } from '../weights/tensor-types.ts';
import { gpuTokenCost } from './open-runner.ts';
import { weightCount } from './sample-program.ts';

const MODELS = Object.entries(PUBLISHED_MODELS).map(([name, [outline]]) => ({
  name,
  layers: outline.settings.block_count as number,
  program: buildProgram(randomWeights(changed(outline, { types: ['Q4_0'] })), 4096),
}));

describe.each(MODELS)('$name', ({ layers, program }) => {
  it('takes at most 10 dispatches a layer, with attention split', () => {
    const { dispatches } = gpuTokenCost(program, 4000);
    expect(dispatches).toBeGreaterThan(4 * layers);
    expect(dispatches).toBeLessThanOrEqual(10 * layers);
  });

  it('reads its weights as small as the file has them', () => {
    expect(gpuTokenCost(program, 0).bytesRead / rowBytes('Q4_0', weightCount(program))).toBeCloseTo(1, 1);
  });
});
