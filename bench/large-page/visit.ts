import type { Page } from '@playwright/test';
import { type } from '../../e2e/explore-support.ts';
import { linkOf } from '../../e2e/sharing/command.ts';
import { button, runButton } from '../../e2e/sharing/page.ts';

export interface Size {
  trials: number;
  parameters: number;
  epochs?: number;
  /** It comes as this file of Optuna's, and not as a link. */
  file?: string;
}

type Job = [name: string, work: (round: number) => Promise<unknown>, rounds?: number];

const tpeTrialsOf = (trials: number): number => Math.min(300, trials - 20);
const SELECTIONS = 30;

/** Random trials, and then some of `tpe`, whose decisions are the ones selected. */
function linkWith({ trials, parameters, epochs }: Size): string {
  const names = Array.from({ length: parameters }, (_, index) => `x${index}`);
  const space = Object.fromEntries(names.map((name) => [name, { type: 'float', low: -5, high: 5 }]));
  const formula = names.map((name) => `${name}**2`).join(' + ') + (epochs ? ' + 1/epoch' : '');
  const steps = [
    { space, trials: trials - tpeTrialsOf(trials), sampler: { kind: 'random' } },
    { space, trials: tpeTrialsOf(trials) },
  ];
  const runs = steps.map((step) => ({ replay: step.trials, carried: [] }));
  return linkOf({ experiment: { version: 1, objective: { formula, epochs }, steps }, runs });
}

/** What a user does with a large study, in order. Each job ends when the page is idle. */
export function visitOf(page: Page, origin: string, size: Size): Job[] {
  const idle = () =>
    page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'), null, { polling: 20 });
  const plot = page.locator('.js-plotly-plot').first();
  const shown = () => plot.waitFor().then(idle);
  const select = (number: number) =>
    page.getByRole('slider', { name: 'Trial', exact: true }).fill(String(number)).then(idle);
  const goTo = (view: string) =>
    page.getByRole('navigation').getByText(view, { exact: true }).click().then(shown);
  const exported = async (form: string) => {
    await button(page, 'More').click();
    const saving = page.waitForEvent('download');
    await page.getByRole('menuitem', { name: form }).click();
    await (await saving).path();
  };
  const selecting: Job = [
    'Select a trial',
    (round) => select(size.trials - 1 - ((137 * (round + 1)) % tpeTrialsOf(size.trials))),
    SELECTIONS,
  ];
  const open = async () => {
    await page.goto(origin).then(shown);
    await page.locator('input[type=file]').first().setInputFiles(size.file);
    if (size.file.endsWith('csv')) {
      await page.getByLabel('value direction').selectOption('minimize');
      await button(page, 'Confirm and open').click();
    }
    await page.locator('.study').waitFor().then(shown);
    await page.keyboard.press('Escape');
  };
  if (size.file) return [['Open it, in Study', open], ['Go to Explore', () => goTo('Explore')], selecting];
  return [
    [
      'Replay the link',
      async () => {
        await page.goto(origin + linkWith(size));
        await button(page, 'Replay').or(plot).first().waitFor();
        if (await button(page, 'Replay').isVisible()) await button(page, 'Replay').click();
        await shown();
      },
    ],
    selecting,
    [
      'Drag a wall',
      async () => {
        await select(size.trials);
        const wall = await page.getByRole('slider', { name: /^Upper wall/ }).boundingBox();
        const [x, y] = [wall.x + wall.width / 2, wall.y + wall.height / 2];
        await page.mouse.move(x, y);
        await page.mouse.down();
        for (let offset = 5; offset <= 50; offset += 5) {
          await page.mouse.move(x + offset, y);
          await page.waitForTimeout(200);
        }
        await page.mouse.up();
        await idle();
      },
    ],
    [
      'Run 20 more',
      async () => {
        await type(page, 'Trials to run', '20');
        await page.keyboard.press('Enter');
        await runButton(page).click();
        await page.getByText(new RegExp(`Next: trial ${size.trials + 20}`)).waitFor();
        await idle();
      },
    ],
    [
      'Share',
      async () => {
        await button(page, 'Share').click();
        await page.waitForFunction(() =>
          [
            ...document.querySelectorAll(
              'dialog input, dialog textarea, [role=dialog] input, [role=dialog] textarea',
            ),
          ].some(({ value }) => value.includes('#v1.')),
        );
        await page.keyboard.press('Escape');
      },
    ],
    [
      'Study, to its end',
      async () => {
        await goTo('Study');
        for (const panel of await page.locator('.study > *').all())
          await panel.scrollIntoViewIfNeeded().then(idle);
      },
    ],
    ['Steps', () => goTo('Steps')],
    ['Back to Explore', () => goTo('Explore')],
    ...['JSON', 'CSV', 'Python', 'Report', 'One file'].map(
      (form): Job => [`Export ${form}`, () => exported(form)],
    ),
    ['Reload', () => page.reload().then(shown)],
  ];
}
