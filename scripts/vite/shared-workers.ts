import { dirname, resolve } from 'node:path';
import type { Plugin, Rolldown } from 'vite';
import { patch } from './patch.ts';

const NEW_WORKER = /new Worker\(\s*new URL\(\s*'([^']+\.worker\.ts)',\s*import\.meta\.url,?\s*\),[^)]*\)/g;

/** Replaces each `new Worker(…)` with the code that `start` gives for the worker's source file. */
export const startingWorkers = (start: (build: Rolldown.PluginContext, file: string) => string): Plugin =>
  patch({
    name: 'starting-workers',
    enforce: 'pre',
    filter: { code: '.worker.ts' },
    change(code, id) {
      return code.replace(NEW_WORKER, (_worker, path: string) => start(this, resolve(dirname(id), path)));
    },
  });

const noPreloading: Plugin = {
  name: 'no-preloading',
  apply: 'build',
  config: () => ({
    build: {
      modulePreload: {
        polyfill: false,
        // An import() preloads through `document`, which a worker lacks.
        resolveDependencies: (_file, dependencies, { hostType }) => (hostType === 'html' ? dependencies : []),
      },
    },
  }),
};

const workersAsChunks = startingWorkers((build, id) => {
  const chunk = build.emitFile({ type: 'chunk', id });
  return `new Worker(import.meta.ROLLUP_FILE_URL_${chunk}, { type: 'module' })`;
});

/** A failed import() is announced on `window`, which a worker lacks too. */
const preloadErrorsOnSelf = patch({
  name: 'preload-errors-on-self',
  enforce: 'pre',
  filter: { id: /vite\/preload-helper/ },
  change: (code) => code.replaceAll('window.', 'self.'),
});

/**
 * Vite bundles each worker by itself, with its own copy of the core and of XGBoost. Here the workers are more
 * entries of the page's bundle, so each piece of code is downloaded once.
 */
export const sharedWorkers = [noPreloading, workersAsChunks, preloadErrorsOnSelf];
