import { describe } from 'vitest';
import { testArchitectures, testOperations } from '../testing/device-suites.ts';
import { openCpuRunner } from './open-runner.ts';

describe.each([
  ['relaxed SIMD on three threads', { threads: 3 }],
  [
    'plain SIMD in the calling thread, with a memory for each matrix',
    { threads: 0, relaxedSimd: false, bankBytes: 1 },
  ],
])('%s', (_, variant) => {
  const open = (program, options) => openCpuRunner(program, { ...options, ...variant });
  testOperations(open);
  testArchitectures(open);
});
