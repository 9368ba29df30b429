import { defineConfig } from 'vite';
import { licences } from './scripts/vite/licences.ts';

// Everything is bundled, so the installed package has no dependencies.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  plugins: [licences],
  ssr: { noExternal: true },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: {
      output: {
        entryFileNames: 'parzen.js',
        // `site.ts` finds the site from its own place, whichever chunk it is in.
        chunkFileNames: '[name]-[hash].js',
        // Node reads every comment at every start. The terms of the packages are in licences.txt.
        comments: false,
        banner: (chunk) => (chunk.isEntry ? '#!/usr/bin/env node' : ''),
      },
    },
  },
});
