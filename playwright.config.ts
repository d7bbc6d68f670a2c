import { defineConfig } from '@playwright/test';
import { findChromium } from './e2e/support/chromium.ts';

export default defineConfig({
  testDir: 'e2e',
  // One worker, so that the tests share one loaded model.
  workers: 1,
  // Generous: these only end a hang, and the first test to run may have to download the model.
  timeout: 600_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: [['list'], ['./e2e/support/summary-reporter.ts']],
  use: {
    // It would hide requests from the tests that watch or break them. offline.spec.ts allows it.
    serviceWorkers: 'block',
    launchOptions: {
      executablePath: findChromium(),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-quic',
        '--disable-sync',
        '--no-first-run',
        // Gives headless Chromium its software WebGPU adapter.
        '--enable-unsafe-webgpu',
        // Dawn then clears workgroup memory itself. That adapter's own way makes shaders five times slower to compile.
        '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
      ],
    },
  },
});
