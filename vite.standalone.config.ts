import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { leanLibraries } from './scripts/vite/lean-libraries.ts';
import { licences } from './scripts/vite/licences.ts';
import { standalone } from './scripts/vite/standalone.ts';

// The whole page as one file, for sending and for notebooks. It joins the site after that is built, so it is not
// among the files that the site stores for offline use.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  plugins: [react(), leanLibraries, licences, standalone],
  define: { global: 'globalThis', 'process.env.NODE_ENV': '"production"' },
  build: {
    // A library's fonts are inlined, and its styles are one sheet.
    lib: { entry: 'src/ui/standalone/main.ts', formats: ['cjs'] },
    outDir: 'dist/site',
    emptyOutDir: false,
    reportCompressedSize: false,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: { entryFileNames: 'main.js', chunkFileNames: '[hash].js', dynamicImportInCjs: false },
    },
  },
});
