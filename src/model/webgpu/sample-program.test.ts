import { expect, it } from 'vitest';
import { buildProgram } from '../architectures/index.ts';
import type { Program } from '../program.ts';
import { changed, randomWeights } from '../testing/models/outline.ts';
import { PUBLISHED_MODELS } from '../testing/models/published-models.ts';
import { TINY_CONTEXT_SIZE, TINY_MODELS } from '../testing/models/tiny-models.ts';
import { rootMeanSquare } from '../testing/random-tensors.ts';
import { openReferenceRunner } from '../testing/reference/reference-runner.ts';
import { sampleProgram, weightCount } from './sample-program.ts';

const kindsAndTypes = ({ body }: Program) =>
  new Set(
    body.flatMap((operation) =>
      operation.kind === 'project' ? operation.projections.map(({ matrix }) => matrix.type) : operation.kind,
    ),
  ).add('scale');

it.each(Object.entries(TINY_MODELS))(
  'the sample of %s runs, with every operation and type',
  async (_, outline) => {
    const program = buildProgram(randomWeights(outline), TINY_CONTEXT_SIZE);
    const sample = sampleProgram(program);
    expect(kindsAndTypes(sample)).toEqual(kindsAndTypes(program));
    const runner = await openReferenceRunner(sample);
    expect(rootMeanSquare(await runner.run({ tokens: [1, 2], position: 0, logitRows: 1 }))).toBeGreaterThan(
      0,
    );
  },
);

it.each(Object.entries(PUBLISHED_MODELS))('the sample of %s is a small part of it', (_, [outline]) => {
  const program = buildProgram(randomWeights(changed(outline, { types: ['Q4_0'] })), 4096);
  expect(weightCount(sampleProgram(program))).toBeLessThan(weightCount(program) / 8);
});
