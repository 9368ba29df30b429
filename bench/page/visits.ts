// What people do in the page. Each visit has a tab of its own, and times its waits under their names in the table.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { linkOf } from '../../e2e/sharing/command.ts';
import { defaultSetup } from '../../src/analysis/race/entrants.ts';
import { formatCount } from '../../src/core/format.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { GALLERY } from '../../src/objectives/gallery/gallery.ts';
import type { Inputs, Scale } from '../interfaces/job.ts';
import { press, serve, shown, sweep } from './actions.ts';

export interface Tab {
  page: Page;
  /** Where the site is served. */
  address: string;
  inputs: Inputs;
  scale: Scale;
  /** The wait is the work's own time, unless it gives one. A name that comes again gets the median. */
  time(name: string, work: () => Promise<unknown>): Promise<void>;
}

export type Visit = (tab: Tab) => Promise<void>;

const VERDICT = '.study-verdict';
const ROUNDS = [1, 2, 3, 4, 5];

const choose = (page: Page, ...files: string[]) =>
  page.locator('input[type=file]').first().setInputFiles(files);

export async function goTo(page: Page, view: string, sign?: string): Promise<void> {
  await press(page, view, 'nav button');
  await shown(page, sign);
}

async function begin({ page, address }: Tab): Promise<void> {
  await page.goto(address, { waitUntil: 'commit' });
  await shown(page);
}

async function scrollThrough(page: Page, selector: string): Promise<void> {
  for (const panel of await page.locator(selector).elementHandles()) {
    // A plot learns that it is on the screen in the next frame.
    await panel.evaluate(async (element: Element) => {
      element.scrollIntoView();
      for (const _frame of [1, 2]) await new Promise(requestAnimationFrame);
    });
    await shown(page);
  }
}

export async function exported({ page, time }: Tab, name: string, form: string): Promise<void> {
  await page.getByRole('banner').getByRole('button', { name: 'More', exact: true }).click();
  await time(name, async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, form)]);
    await download.path();
  });
}

/** From Study, through the other views, to sharing. */
export const lookThrough: Visit = async (tab) => {
  const { page, time } = tab;
  await time('Slices', () => scrollThrough(page, '.study-slices'));
  await time('Study’s other plots', () => scrollThrough(page, '.study > *'));
  await page.evaluate('scrollTo(0, 0)');
  await time('Open Explore', () => goTo(page, 'Explore'));
  const slider = page.locator('.player input');
  const count = Number(await slider.getAttribute('max'));
  for (const trial of ROUNDS.map((round) => count - 37 * round)) {
    await time('Select a trial', async () => {
      await slider.fill(String(trial));
      await shown(page, '.player-position', `Trial ${trial} `);
    });
  }
  await time('Reload', async () => {
    await page.reload({ waitUntil: 'commit' });
    await shown(page);
  });
  // After the reload, nothing about the study has been worked out.
  await time('Open Study', () => goTo(page, 'Study', VERDICT));
  await time('Open Steps', () => goTo(page, 'Steps', '.steps-view'));
  await time('Share a link', async () => {
    await press(page, 'Share');
    await shown(page, '.share');
  });
  await page.keyboard.press('Escape');
  await exported(tab, 'Share one file', 'One file');
  await exported(tab, 'Share a report', 'Report');
};

/** A study from Optuna is opened, looked through, shared and set against another. */
export const debugging: Visit = async (tab) => {
  const { page, inputs, scale, time } = tab;
  const [file, rival] = [0, 1].map((seed) => inputs.study(scale, 'sqlite', seed));
  const open = async (path: string): Promise<void> => {
    await choose(page, path);
    await shown(page, 'dialog', 'Imported');
    await shown(page, VERDICT);
  };
  await begin(tab);
  await time('Open SQLite', () => open(file));
  await press(page, 'Done');
  await lookThrough(tab);
  await open(rival);
  await press(page, 'Done');
  await time('Compare with a saved study', async () => {
    await press(page, 'Compare…');
    await shown(page, '.study-choice', 'large');
    await press(page, 'large', '.study-choice');
    await shown(page, '.compare .js-plotly-plot');
  });
};

export const comparing: Visit = async (tab) => {
  const { page, inputs, scale, time } = tab;
  const files = [0, 1].map((seed) => inputs.study(scale, 'sqlite', seed));
  await begin(tab);
  await time('Compare two files', async () => {
    await choose(page, ...files);
    await shown(page, '.compare .js-plotly-plot');
  });
};

export const table: Visit = async (tab) => {
  const { page, inputs, scale, time } = tab;
  const file = inputs.study(scale, 'csv');
  await begin(tab);
  await time('Open CSV', async () => {
    await choose(page, file);
    await shown(page, '.table-direction');
    await page.locator('.table-direction select').selectOption('minimize');
    await shown(page, 'dialog .primary:enabled');
    await press(page, 'Confirm and open');
    await shown(page, VERDICT);
  });
};

const SPACE = {
  lr: { type: 'float', low: 1e-5, high: 1, log: true },
  decay: { type: 'float', low: 1e-8, high: 0.1, log: true },
  dropout: { type: 'float', low: 0, high: 0.8, step: 0.05 },
  smoothing: { type: 'float', low: 0, high: 0.3 },
  layers: { type: 'int', low: 1, high: 12 },
  width: { type: 'int', low: 16, high: 1024, log: true },
  batch: { type: 'int', low: 16, high: 512, step: 16 },
  activation: { type: 'categorical', choices: ['relu', 'gelu', 'tanh'] },
  optimizer: { type: 'categorical', choices: ['adam', 'sgd', 'rmsprop'] },
  momentum: { type: 'float', low: 0, high: 0.99, when: { optimizer: ['sgd'] } },
};

const FORMULA = `(log10(lr) + 3)**2 / 4 + abs(log10(decay) + 4) / 10 + (dropout - 0.2)**2 + smoothing / 5
  + abs(log2(layers * width) - 10) / 8 + batch / 4000 + (0.1 if activation == "tanh" else 0)
  + (1 - momentum if optimizer == "sgd" else 0.2) + noise(0.05)`.replaceAll('\n', '');

/** Opens a link that replays the steps `done`. Any `further` steps are still to run. */
export async function replay(
  { page, address }: Tab,
  done: { trials: number }[],
  { further = [], formula = FORMULA, space = SPACE } = {},
): Promise<void> {
  const steps = [...done, ...further].map((step) => ({ ...step, space }));
  const runs = steps.map((_, step) => ({ replay: done[step]?.trials ?? 0, carried: [] }));
  const experiment = { version: 1, objective: { formula }, steps };
  await page.goto(address + linkOf({ experiment, runs }), { waitUntil: 'commit' });
  await shown(page, 'dialog .primary, .js-plotly-plot');
  if (await page.locator('dialog').count()) await press(page, 'Replay');
  await shown(page);
}

async function run(page: Page, until: number): Promise<void> {
  await press(page, 'Run', '.run-controls button');
  await shown(page, '.player-position', `Next: trial ${until}`);
}

export const tuning: Visit = async (tab) => {
  const { page, scale, time } = tab;
  await time('Open a link', () => replay(tab, [{ trials: 1000 * scale }]));
  await time('A frame of a drag, tpe', () => sweep(page, /^Upper wall/, 200));
  await time('A frame of a scrub', () => sweep(page, 'Trial', 200));
  await time('Run 30 more', () => run(page, 1000 * scale + 30));
};

export const gaussian: Visit = async (tab) => {
  const { page, scale, time } = tab;
  await replay(tab, [{ trials: 100 * scale - 20 }], { further: [{ trials: 20, sampler: { kind: 'gp' } }] });
  await run(page, 100 * scale);
  await time('A frame of a drag, gp', () => sweep(page, /^Upper wall/, 200));
};

/** None of this has a size, so the larger scale only repeats it. */
export const learning: Visit = async (tab) => {
  const { page, address, time } = tab;
  await time('First plot', async () => {
    await page.goto(address, { waitUntil: 'commit' });
    await page.waitForFunction(() => document.querySelector('[data-plot="densities"] .trace'));
  });
  await shown(page);
  await time('Open a lesson', async () => {
    await goTo(page, 'Lessons', '.lesson-cards');
    await press(page, '5', '.lesson-cards a');
    await shown(page, '.lesson .js-plotly-plot');
  });
};

export const racing: Visit = async ({ page, address, scale, time }) => {
  const plan = parseExperiment(GALLERY.find(({ id }) => id === 'reg-alpha')?.plan);
  // The four that fit a model: a random entrant would flatter the time.
  const entrants = defaultSetup(plan).entrants.filter(({ name }) => name !== 'random');
  const seeds = 10 * scale;
  await page.goto(address + (await linkTo(plan, { view: 'explore', race: { entrants, seeds } })).fragment);
  await shown(page);
  await time('Race', () => goTo(page, 'Race', `[data-plot="race-bands"][aria-label*="over ${seeds} seeds"]`));
};

/** From a trial's arrival in the journal until Study has judged it. The page asks twice a second. */
export const following: Visit = async ({ page, inputs, scale, time }) => {
  const trials = readFileSync(inputs.study(scale, 'journal'), 'utf8').split(/^(?=\{"op_code":4,)/m);
  const late = trials.splice(-ROUNDS.length);
  const file = join(inputs.folder, 'followed');
  writeFileSync(file, trials.join(''));
  const { address, stop } = await serve(file);
  try {
    await page.goto(address);
    await shown(page, VERDICT);
    for (const round of ROUNDS) {
      await sleep(100 * round);
      await time('A followed study’s update', async () => {
        appendFileSync(file, late[round - 1]);
        await shown(page, '.study-title', `${formatCount(trials.length - 1 + round)} trials`);
      });
    }
  } finally {
    stop();
  }
};
