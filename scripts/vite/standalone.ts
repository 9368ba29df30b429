import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'vite';
import type { Pack } from '../../src/ui/standalone/boot.ts';
import { patch } from './patch.ts';
import { startingWorkers } from './shared-workers.ts';

const SOURCES = 'src/ui/standalone';
const ICON = `data:image/svg+xml;base64,${readFileSync('public/icon.svg', 'base64')}`;

const workersFromThePack = startingWorkers((build, id) => {
  const fileName = basename(id).replace(/ts$/, 'js');
  build.emitFile({ type: 'chunk', id, fileName });
  return `standalone.startWorker('${fileName}')`;
});

const iconInside = patch({
  name: 'icon-inside',
  enforce: 'pre',
  filter: { id: /\.tsx$/, code: '"icon.svg"' },
  change: (code) => code.replace('"icon.svg"', `"${ICON}"`),
});

/** A small script with all that it imports. */
async function bundled(file: string, format: 'iife' | 'es'): Promise<string> {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    build: {
      write: false,
      lib: { entry: `${SOURCES}/${file}`, formats: [format], name: 'parzen' },
      rolldownOptions: { output: { minify: true } },
    },
  });
  return output[0].code;
}

async function emptyShell(): Promise<string> {
  const boot = await bundled('boot.ts', 'iife');
  const digest = createHash('sha256').update(boot).digest('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${digest}' blob: 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    'img-src data: blob:',
    'font-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return readFileSync(`${SOURCES}/page.html`, 'utf8')
    .replace('%POLICY%', policy.join('; '))
    .replace('%ICON%', ICON)
    .replace('id="parzen-boot">', (opening) => opening + boot);
}

/** Replaces all that was built with one file, which src/ui/standalone/boot.ts unpacks, and the widget that runs it. */
const packed: Plugin = {
  name: 'packed',
  generateBundle: {
    order: 'post',
    async handler(_options, bundle) {
      const pack: Pack = { chunks: {}, style: '', licences: '', shell: await emptyShell() };
      for (const [name, built] of Object.entries(bundle)) {
        if (built.type === 'chunk')
          pack.chunks[name] = { code: built.code, needs: [...built.imports, ...built.dynamicImports] };
        else if (name.endsWith('.css')) pack.style += built.source;
        else if (name === 'licences.txt') pack.licences = String(built.source);
        else this.error(`${name} has no place in the single file`);
        delete bundle[name];
      }
      const code = gzipSync(JSON.stringify(pack)).toString('base64');
      const source = pack.shell.replace('id="parzen-code">', (opening) => opening + code);
      this.emitFile({ type: 'asset', fileName: 'standalone.html', source });
      this.emitFile({ type: 'asset', fileName: 'widget.js', source: await bundled('widget.ts', 'es') });
    },
  },
};

export const standalone = [workersFromThePack, iconInside, packed];
