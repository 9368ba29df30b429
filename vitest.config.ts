import { defineConfig } from 'vitest/config';

// No test measures time; the limits only end a hang, even on a busy two-core machine.
const project = (name: string, include: string[], exclude: string[], seconds: number) => ({
  test: {
    name,
    include,
    exclude,
    setupFiles: ['test/support/seeded-properties.ts'],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
  },
});

const ELSEWHERE = ['test/cli/**', 'test/python/**', 'test/package/**'];

/** What `npm run test:quick` leaves out: training, statistics over many seeds, and the longest fuzzing. */
const SLOW = [
  'test/xgboost/objective.test.ts',
  'test/samplers/{quality,tpe-properties}.test.ts',
  'test/analysis/finding-rates.test.ts',
  'test/link/{untrusted,round-trip}.test.ts',
  'test/race/judge.test.ts',
  'test/explain/example-results.test.ts',
  'test/core/cost.test.ts',
  'test/lessons/claims-*.test.ts',
  'test/objectives/gallery.test.ts',
];

export default defineConfig(({ mode }) => ({
  test: {
    projects: [
      project('unit', ['test/**/*.test.ts'], [...ELSEWHERE, ...(mode === 'quick' ? SLOW : [])], 120),
      project('cli', ['test/cli/**/*.test.ts'], [], 120),
      project('python', ['test/python/**/*.test.ts'], [], 900),
      project('package', ['test/package/**/*.test.ts'], [], 900),
    ],
  },
}));
