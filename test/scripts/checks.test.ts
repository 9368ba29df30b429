import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { build } from 'vite';
import { afterAll, expect, test } from 'vitest';
import { patch } from '../../scripts/vite/patch.ts';

const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function write(file: string, text: string): string {
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), text);
  return join(folder, file);
}

const REFUSED = [
  ['core', "import type { A } from '../objectives/a.ts';"],
  ['core', "import('../cli/a.ts');"],
  ['analysis', "import '@codemirror/view';"],
  ['formats', "import 'zod';"],
  ['ui/state', "import '../controls/a.ts';"],
  ['workspace', "import '../ui/a.ts';"],
  ['workspace', "import 'react';"],
  ['workspace', "import 'zustand';"],
  ['ui/plot', "import '../panels/a.ts';"],
  ['drawing/plot', "import '../figures/a.ts';"],
  ['drawing/figures/race', "import '../../../ui/plot/a.ts';"],
  ['drawing/figures', "import '../../lessons/a.ts';"],
  ['drawing/figures', "import '../../explain/a.ts';"],
  ['analysis/findings', "import '../../explain/gp/a.ts';"],
  ['explain/gp', "import '../../lessons/a.ts';"],
  ['explain/gp', "import 'react';"],
  ['explain/gp', "import './figure.ts';"],
  ['explain', "import '../drawing/plot/a.ts';"],
  ['ui/panels', "import '../views/race/a.ts';"],
  ['ui/views/steps', "import '../../app/a.ts';"],
  ['ui/views/steps', "import '../race/a.ts';"],
  ['ui/views/study/panels', "import '../../race/a.ts';"],
  ['core', '[1].map(Math.exp);'],
  ['objectives/formula', 'let a = 2 ** 0.5;'],
  ['core', 'a **= 0.5;'],
];

const ALLOWED = [
  ['objectives', "import '../core/a.ts'; import 'zod/mini';"],
  ['ui/views/steps', "import '../../panels/race/a.ts'; import '../../../lessons/a.ts'; import './b/a.ts';"],
  ['ui/views/study/panels', "import '../table/a.ts'; import '../../../plot/a.ts';"],
  ['core', "a *= Math.sqrt(2 * Math.sign(b)); 'a ** b';"],
  ['analysis', 'Math.exp(2 ** 0.5);'],
];

test('the import check refuses what points the wrong way or depends on the engine, and nothing else', () => {
  for (const file of ['biome.imports.jsonc', 'scripts/portable-maths.grit']) cpSync(file, join(folder, file));
  for (const [index, [place, code]] of [...REFUSED, ...ALLOWED].entries())
    write(`src/${place}/case${index}.ts`, code);
  const flags = ['--config-path=biome.imports.jsonc', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), ['lint', ...flags, 'src'], {
    cwd: folder,
    encoding: 'utf8',
  });
  const refused = [...stdout.matchAll(/^::error.*?case(\d+)\.ts/gm)].map(([, index]) => Number(index));
  expect(refused.toSorted((a, b) => a - b)).toEqual([...REFUSED.keys()]);
});

test('a patch that matches nothing fails the build', async () => {
  const entry = write('entry.js', 'export const word = "old";');
  const replacing = (word: string) =>
    build({
      configFile: false,
      logLevel: 'silent',
      build: { write: false, lib: { entry, formats: ['es'] } },
      plugins: [patch({ name: word, filter: { id: /entry/ }, change: (code) => code.replace(word, 'new') })],
    });
  expect((await replacing('old'))[0].output[0].code).toContain('"new"');
  await expect(replacing('absent')).rejects.toThrow('the patch "absent" matched nothing');
});
