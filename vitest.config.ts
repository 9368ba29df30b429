import { defineConfig } from 'vitest/config';

// No test measures time; the limits only end a hang, even on a busy two-core machine.
const project = (name: string, include: string[], exclude: string[], seconds: number, more = {}) => ({
  test: {
    name,
    include,
    exclude,
    setupFiles: ['test/support/seeded-properties.ts'],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    ...more,
  },
});

/** A worker imports the source once for all its files. So no test may use `vi.mock`, and each stub is undone. */
const SHARED = {
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
  unstubGlobals: true,
  // Vitest would put a proxy around each CommonJS package, and `exp` and `log` would be called through it.
  deps: { interopDefault: false },
};

const PYTHON = {
  globalSetup: 'test/python/environments.ts',
  // The workers fill the cores already, and these libraries' threads spin while they wait.
  env: { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
};

const ELSEWHERE = ['test/cli/**', 'test/python/**', 'test/package/**'];

export default defineConfig({
  test: {
    // By default one core is left free, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      project('unit', ['test/**/*.test.ts'], ELSEWHERE, 120, SHARED),
      project('cli', ['test/cli/**/*.test.ts'], [], 120, SHARED),
      project('python', ['test/python/**/*.test.ts'], [], 900, { ...SHARED, ...PYTHON }),
      project('package', ['test/package/**/*.test.ts'], [], 900),
    ],
  },
});
