import { defineConfig } from 'vite';
import { licences } from './scripts/vite/licences.ts';

// Everything is bundled, so the installed package has no dependencies.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  plugins: [licences],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: {
      input: { parzen: 'src/cli/main.ts', thread: 'src/cli/threads/thread.ts' },
      output: {
        entryFileNames: '[name].js',
        // Code finds the site and `thread.js` from its own place, whichever chunk it is in.
        chunkFileNames: '[name]-[hash].js',
        // Node reads every comment at every start. The terms of the packages are in licences.txt.
        comments: false,
        banner: (chunk) => (chunk.name === 'parzen' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
});
