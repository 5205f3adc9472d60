import { defineConfig } from '@playwright/test';
import { findChromium } from './test/support/chromium.ts';

export default defineConfig({
  testDir: 'e2e',
  workers: 2,
  timeout: 360_000,
  // A limit on waiting for a state, never a check of speed: two busy browsers share two cores.
  expect: { timeout: 90_000 },
  forbidOnly: Boolean(process.env['CI']),
  reporter: 'list',
  use: {
    actionTimeout: 90_000,
    // Storing 65 MB for each test is slow. The tests of working offline turn it back on.
    serviceWorkers: 'block',
    // These offer a software adapter where there is no GPU, and keep tests off the network.
    launchOptions: {
      executablePath: findChromium(),
      args: [
        '--enable-unsafe-webgpu',
        '--js-flags=--expose-gc',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    },
  },
});
