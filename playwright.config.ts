import { defineConfig } from '@playwright/test';
import { findChromium } from './e2e/support/chromium.ts';

const DISABLED_FEATURES = [
  // Each new window would load these pages of Chromium's own, which cost more than ours.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // This list replaces Playwright's, from which these keep Chromium off the network,
  'AimEnabled',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
  // and these keep it steady under automation.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'PaintHolding',
  'TcpPortRandomizationWin',
];

/** Each has a costly set-up, which one worker does once: an install, a GPU device, a loaded model. */
const SHARING_A_SET_UP = {
  package: 'e2e/package/**/*.spec.ts',
  kernels: 'e2e/webgpu-kernels.spec.ts',
  'real-model': 'e2e/real-model/*.spec.ts',
};

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  projects: [
    ...Object.entries(SHARING_A_SET_UP).map(([name, testMatch]) => ({ name, testMatch, workers: 1 })),
    // Last, and test by test, so that both workers end together.
    { name: 'page', testIgnore: Object.values(SHARING_A_SET_UP), fullyParallel: true },
  ],
  // Generous: these only end a hang, and the first test to run may have to download the model.
  timeout: 600_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: [['dot'], ['./e2e/support/summary-reporter.ts']],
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
        `--disable-features=${DISABLED_FEATURES}`,
        // On the software adapter, it costs more than plain drawing.
        '--disable-gpu-compositing',
        // Gives headless Chromium its software WebGPU adapter.
        '--enable-unsafe-webgpu',
        // Dawn then clears workgroup memory itself. That adapter's own way makes shaders five times slower to compile.
        '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
      ],
    },
  },
});
