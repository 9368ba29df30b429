// How the built page keeps up in Chromium: redraws during a drag and a scrub, and the longest task during a run.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { type } from '../e2e/explore-support.ts';
import { idle } from '../e2e/support.ts';
import { findChromium } from '../scripts/find-browser.ts';
import { runStudy } from '../src/core/steps/run.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { loadObjective } from '../src/objectives/registry.ts';
import { cpuTimes } from './explore/threads.ts';
import { printHead, printRow } from './table.ts';

const SECONDS = 2;
const REPEATS = 3;
const STEPS = 40;
const MOVES_PER_SECOND = 125;
// A wall moves in steps of about 1% of its axis, and every frame has to bring a new position.
const PIXELS_PER_SECOND = 700;

const STUDIES = [
  { kind: 'tpe', trials: 60, parameters: 2 },
  { kind: 'tpe', trials: 1000, parameters: 10 },
  { kind: 'gp', trials: 100, parameters: 9 },
];

async function sphereLink({ kind, trials, parameters }: (typeof STUDIES)[number]): Promise<string> {
  const names = Array.from({ length: parameters }, (_, index) => `x${index}`);
  const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: -5, high: 5 }]));
  const plan = parseExperiment({
    version: 1,
    objective: { formula: names.map((name) => `${name}**2`).join(' + ') },
    steps: [{ space, trials, sampler: { kind } }],
  });
  return (await linkTo(await runStudy(plan, await loadObjective(plan)), { view: 'explore' })).fragment;
}

/** Runs in the page: how many frames show new data in the main plot and in the map, and in how many seconds. */
async function countRedraws(duration: number): Promise<{ counts: number[]; seconds: number }> {
  const plots = ['densities', 'map'].map((name) =>
    ['motion', 'plot'].map((kind) => document.querySelector(`[data-${kind}="${name}"]`)),
  );
  const look = () => plots.map(([canvas, plot]) => canvas?.data ?? plot.data);
  const start = performance.now();
  let [shown, counts, seconds] = [look(), [0, 0], 0];
  while (seconds < duration) {
    await new Promise(requestAnimationFrame);
    const now = look();
    counts = counts.map((count, plot) => count + Number(now[plot] !== shown[plot]));
    [shown, seconds] = [now, (performance.now() - start) / 1000];
  }
  return { counts, seconds };
}

/** Runs in the page, and defines `nextRedraw`, which waits without spending any CPU time. */
function watchRedraws(): void {
  let tell: () => void;
  for (const plot of document.querySelectorAll('[data-motion="densities"], [data-plot="densities"]')) {
    let { data } = plot;
    const set = (next: unknown): void => {
      data = next;
      tell?.();
    };
    Object.defineProperty(plot, 'data', { configurable: true, get: () => data, set });
  }
  globalThis.nextRedraw = () =>
    new Promise<void>((resolve) => {
      tell = resolve;
      // The first move may end where the pointer already was.
      setTimeout(resolve, 2000);
    });
}

/** Presses the mouse and moves it to and fro, through the browser's own input queue. Returns a row's figures. */
async function gesture(page: Page, x: number, y: number, reach: number): Promise<string[]> {
  const session = await page.context().newCDPSession(page);
  const moveTo = (offset: number): Promise<unknown> =>
    session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', button: 'left', x: x - offset, y });
  const sweep = async (): ReturnType<typeof countRedraws> => {
    let moving = true;
    const counting = page.evaluate(countRedraws, SECONDS).finally(() => {
      moving = false;
    });
    // Like a mouse, it does not wait for the page.
    const moves = [];
    while (moving) {
      const travelled = ((performance.now() / 1000) * PIXELS_PER_SECOND) % (2 * reach);
      moves.push(moveTo(reach - Math.abs(reach - travelled)));
      await sleep(1000 / MOVES_PER_SECOND);
    }
    await Promise.all(moves);
    return counting;
  };
  await page.mouse.move(x, y);
  await page.mouse.down();
  const rounds = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) rounds.push(await sweep());
  const rates = [0, 1].map(
    (plot) => rounds.map(({ counts, seconds }) => counts[plot] / seconds).sort((a, b) => a - b)[REPEATS >> 1],
  );
  // One move for each redraw, so that a busy machine changes the figures less.
  await page.evaluate(watchRedraws);
  const step = async (index: number): Promise<void> => {
    const redrawn = session.send('Runtime.evaluate', { expression: 'nextRedraw()', awaitPromise: true });
    await Promise.all([redrawn, moveTo((reach * (1 + Math.abs((index % 20) - 10))) / 11)]);
  };
  await step(19);
  const cpu = await cpuTimes(browser, page, async () => {
    for (let index = 0; index < STEPS; index++) await step(index);
  });
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await idle(page);
  return [
    ...rates.map((rate) => rate.toFixed(1)),
    ...[cpu.main, cpu.workers, cpu.raster].map((time) => `${(time / STEPS).toFixed(1)} ms`),
  ];
}

/** Chromium reports only tasks of 50 ms or more, so 0 means that there was none. */
async function longestTask(page: Page, trials: number): Promise<number> {
  await type(page, 'Trials to run', String(trials));
  await page.keyboard.press('Enter');
  await idle(page);
  const run = await page.getByRole('button', { name: /^Run/ }).boundingBox();
  await page.evaluate(`window.longest = 0;
    new PerformanceObserver((list) => { for (const task of list.getEntries()) longest = Math.max(longest, task.duration); }).observe({ type: 'longtask' })`);
  await page.mouse.click(run.x + 20, run.y + 10);
  await idle(page);
  return Number(await page.evaluate('longest'));
}

const server = spawn(process.execPath, ['dist/cli/parzen.js', '--port', '0']);
const address = once(server.stdout, 'data');
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const origin = String((await address)[0]).trim();
  let task = 0;
  printHead(
    'Study',
    'Gesture',
    'Redraws/s',
    'Of the map',
    'CPU per redraw: main thread',
    'Workers',
    'Raster',
  );
  for (const study of STUDIES) {
    const name = `${study.kind}, ${study.trials} × ${study.parameters}`;
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
    // tsx wraps named functions in this helper, those that are sent to the page too.
    await page.addInitScript('globalThis.__name = (named) => named');
    await page.goto(origin + (await sphereLink(study)));
    await page.getByText(`Next: trial ${study.trials}`).waitFor({ timeout: 120_000 });
    await idle(page);
    const grip = await page.getByRole('slider', { name: /^Upper wall/ }).boundingBox();
    printRow(name, 'drag', ...(await gesture(page, grip.x + 10, grip.y + 15, 200)));
    const { x, y, width } = await page.getByRole('slider', { name: 'Trial', exact: true }).boundingBox();
    printRow(name, 'scrub', ...(await gesture(page, x + width - 8, y + 12, width / 2)));
    if (study.trials === 1000) task = await longestTask(page, study.trials);
    await page.close();
  }
  console.log(`\nThe longest main-thread task while 1,000 more trials run: ${task || 'under 50'} ms.`);
} finally {
  await browser.close();
  server.kill();
}
