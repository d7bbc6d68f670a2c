import { defineConfig } from 'vitest/config';

/** These replace no module and no global, so their files can share a process and import the code once. */
const SHARING = ['src/{grammar,request,generate,http}/**/*.test.ts'];

export default defineConfig({
  test: {
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000 } },
    reporters: 'dot',
    projects: [
      {
        extends: true,
        test: { name: 'shared', include: SHARING, isolate: false },
      },
      {
        extends: true,
        test: { name: 'isolated', include: ['{src,tools}/**/*.test.ts'], exclude: SHARING },
      },
    ],
  },
});
