import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['{src,tools}/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 600_000 },
});
