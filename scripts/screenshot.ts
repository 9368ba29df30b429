// Makes the manual's pictures, by following docs/tutorial.md in the built page. It prints what the tutorial quotes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import sharp from 'sharp';
import { press, screenAt } from '../e2e/explore-support.ts';
import { settled } from '../e2e/support.ts';
import { findChromium } from './find-browser.ts';
import { pythonWith } from './python-env.ts';

const PICTURES = 'docs/pictures';
const VIEWPORT = { width: 1280, height: 720 };
/** Room for the verdict and the first finding's evidence. */
const STUDY_HEIGHT = 880;
const MOVES = 16;
const [MOVE_MS, REST_MS] = [100, 1500];

const script = /```python\n(.*?)```/s.exec(readFileSync('docs/tutorial.md', 'utf8'))?.[1] ?? '';
const folder = mkdtempSync(join(tmpdir(), 'parzen-'));

function runPython(code: string): void {
  const printed = execFileSync(pythonWith('optuna5'), ['-c', code], { cwd: folder, stdio: 'pipe' });
  console.log(`The script printed ${String(printed).trim()}`);
}

async function save(name: string, page: Page, height = VIEWPORT.height): Promise<void> {
  await sharp(await page.screenshot({ clip: { x: 0, y: 0, ...VIEWPORT, height } }))
    .png({ palette: true })
    .toFile(`${PICTURES}/${name}.png`);
}

async function filmTheDrag(page: Page): Promise<void> {
  const start = await screenAt(page, 'densities', { x: 1 });
  const end = await screenAt(page, 'densities', { x: 2 });
  const frames: Buffer[] = [];
  await page.mouse.move(start.x + 8, start.y);
  frames.push(await page.screenshot());
  await page.mouse.down();
  for (let move = 1; move <= MOVES; move++) {
    await page.mouse.move(start.x + 8 + ((end.x - start.x) * move) / MOVES, start.y);
    await settled(page);
    frames.push(await page.screenshot());
  }
  await page.mouse.up();
  await settled(page);
  frames.push(await page.screenshot());
  const delay = [REST_MS, ...Array<number>(MOVES).fill(MOVE_MS), REST_MS];
  await sharp(frames, { join: { animated: true } })
    .gif({ delay, dither: 0, interFrameMaxError: 4 })
    .toFile(`${PICTURES}/drag.gif`);
}

async function explore(page: Page): Promise<void> {
  await page.locator('.cm-editor').waitFor();
  await settled(page);
  await filmTheDrag(page);
  await press(page, 'Run step 2');
  await page.mouse.move(0, 0);
  await save('run', page);
  await page.getByRole('radio', { name: '2 Fit' }).check();
  await settled(page);
  await save('why', page);
  await press(page, 'Show all');
}

async function fix(page: Page): Promise<void> {
  await page.setViewportSize({ ...VIEWPORT, height: STUDY_HEIGHT });
  await page.getByRole('checkbox', { name: 'Raise the bound to 0.01' }).check();
  await settled(page);
  await save('findings', page, STUDY_HEIGHT);
  await page.setViewportSize(VIEWPORT);
  await press(page, 'Apply 1 fix');
  const [lines, code] = await Promise.all(
    ['Changed lines', 'Code that carries the history over'].map((name) =>
      page
        .getByRole('figure', { name })
        .locator('code')
        .evaluate((code) => code.textContent),
    ),
  );
  await save('code', page, 440);
  runPython(script.replace(/trial\.suggest_float\("lr".*/, lines).replace('study.optimize', `${code}\n$&`));
  await page.getByRole('button', { name: 'Choose a study' }).click();
  await page.getByRole('button', { name: /^net-fixed-/ }).click();
  await page.getByText('Showing 80 of 80 trials').waitFor();
}

runPython(script);
const port = process.env.PARZEN_TEST_PORT ?? '0';
const server = spawn(process.execPath, ['dist/cli/parzen.js', join(folder, 'study.db'), '--port', port]);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const served = String((await once(server.stdout, 'data'))[0]).trim();
  const first = new URL('/', served).href;
  for (const [address, part] of [
    [first, explore],
    [served, fix],
  ] as const) {
    const page = await browser.newPage({
      viewport: VIEWPORT,
      reducedMotion: 'reduce',
      serviceWorkers: 'block',
    });
    page.setDefaultTimeout(90_000);
    // tsx wraps named functions in this helper, those that are sent to the page too.
    await page.addInitScript('globalThis.__name = (named) => named');
    // The tutorial's first part is on a playground that serves no file.
    if (address === first) await page.route('**/challenge.json', (route) => route.fulfill({ body: 'null' }));
    await page.goto(address);
    await part(page);
    await page.close();
  }
} finally {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
}
