import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { findLightChromium } from './scripts/find-browser.ts';

const port = Number(process.env.PARZEN_TEST_PORT ?? 5179);

export default defineConfig({
  testDir: 'e2e',
  timeout: 180_000,
  expect: { timeout: 30_000 },
  fullyParallel: true,
  // A test often waits, for a pause in typing or its next look at the page, so one more keeps the cores busy.
  workers: Math.min(availableParallelism() + 1, 8),
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findLightChromium() },
    // Curves that glide after each edit cost a third of a second. The test of that asks for them.
    reducedMotion: 'reduce',
    serviceWorkers: 'block',
  },
  projects: [
    { name: 'page', testIgnore: 'notebooks.spec.ts' },
    // These need Python. Its environment is made first, because that could take longer than a test may.
    { name: 'notebooks', testMatch: 'notebooks.spec.ts', dependencies: ['python'] },
    { name: 'python', testMatch: 'notebooks/python.setup.ts' },
  ],
  webServer: { command: `node dist/cli/parzen.js --port ${port}`, port },
});
