// Follows each page of the manual as a reader would. A block with a file's name after its language is saved as that
// file, the Python blocks are one script, and the shell blocks another.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';
import { scratchFolder } from '../support/cli.ts';
import { blocksOf, pagesIn } from '../support/manual.ts';

const scriptOf = (page, wanted) =>
  blocksOf(page)
    .filter(({ language, file }) => language === wanted && !file)
    .map(({ code }) => code)
    .join('\n');

/** Resolves to all that the page's examples print, and rejects if one fails. */
async function follow(page, cwd) {
  const python = pythonWith('optuna5');
  const adapted = adaptorEnvironment();
  const env = {
    ...adapted,
    PATH: [dirname(python), adapted.PATH].join(delimiter),
    BROWSER: 'true',
    TMPDIR: cwd,
  };
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd, env });
  for (const { file, code } of blocksOf(page)) if (file) writeFileSync(join(cwd, file), code);
  const outputs = [
    await run(python, '-c', scriptOf(page, 'python')),
    await run('sh', '-ec', scriptOf(page, 'sh')),
  ];
  return outputs.map(({ stdout }) => stdout).join('');
}

// Other pages use the tutorial's study.db.
const start = mkdtempSync(join(tmpdir(), 'parzen-'));
beforeAll(async () => {
  cpSync('examples', join(start, 'examples'), { recursive: true });
  expect(await follow('docs/tutorial.md', start)).toMatch(/^0\.60/);
});
afterAll(() => rmSync(start, { recursive: true }));

const pages = pagesIn('docs').filter(
  (page) => !page.endsWith('tutorial.md') && (scriptOf(page, 'python') || scriptOf(page, 'sh')),
);

test.each(pages)('the examples in %s run, and print what it quotes', async (page) => {
  const folder = scratchFolder();
  cpSync(start, folder, { recursive: true });
  const printed = await follow(page, folder);
  for (const { language, code } of blocksOf(page)) if (language === 'output') expect(printed).toContain(code);
});
