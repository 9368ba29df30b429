// Adds the cases that test/fixtures/v1 lacks, from the built site and command. It never rewrites one.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { preview } from 'vite';
import { linkFromNode, parzenOn } from '../e2e/sharing/command.ts';
import { dumpDatabase } from '../e2e/sharing/database.ts';
import { PORTABLE_PLANS } from '../test/support/portable-plans.ts';
import { findChromium } from './find-browser.ts';

const FOLDER = 'test/fixtures/v1';

async function freeze(name: string, make: () => string | Promise<string>): Promise<void> {
  if (existsSync(`${FOLDER}/${name}`)) return;
  writeFileSync(`${FOLDER}/${name}`, await make());
  console.log(`Froze ${name}`);
}

async function recordOf(link: string): Promise<string> {
  const server = await preview({ preview: { host: '127.0.0.1' } });
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls?.local[0] + link);
    await page.getByRole('button', { name: 'More', exact: true }).click();
    await page.getByRole('menuitem', { name: 'Saved in this browser' }).click();
    await page.locator('.saved-open').waitFor();
    return `${JSON.stringify(await dumpDatabase(page))}\n`;
  } finally {
    await browser.close();
    await server.close();
  }
}

const read = (name: string): string => readFileSync(`${FOLDER}/${name}`, 'utf8');

/** No replay gives these back. There are enough to fill more than one page of storage. */
const typedIn = {
  version: 1,
  title: 'typed-in',
  steps: [{ trials: 300, space: JSON.parse('{"__proto__": {"type": "int", "low": 0, "high": 300}}') }],
  trials: Array.from({ length: 260 }, (_, number) => ({
    number,
    step: 0,
    params: Object.fromEntries([['__proto__', number]]),
    ...([
      { state: 'complete', values: ['Infinity'] },
      { state: 'failed', error: 'the oven broke' },
      { state: 'pruned', intermediate: [[1, 'NaN']] },
      { state: 'running' },
    ][number] ?? { state: 'complete', values: [number / 8] }),
  })),
};

mkdirSync(FOLDER, { recursive: true });
const example = { ...JSON.parse(readFileSync('examples/reg-alpha.json', 'utf8')), title: 'reg-alpha' };
for (const plan of [example, ...PORTABLE_PLANS, typedIn]) {
  const { title } = plan;
  if (plan === typedIn) {
    await freeze(`${title}.json`, () => parzenOn(plan, 'convert', '--to', 'json'));
  } else {
    await freeze(`${title}.plan.json`, () => `${JSON.stringify(plan)}\n`);
    await freeze(`${title}.json`, () => parzenOn(plan, 'run', '--json'));
  }
  await freeze(`${title}.link.txt`, () => `${linkFromNode(JSON.parse(read(`${title}.json`)))}\n`);
}
await freeze('typed-in.record.json', () => recordOf(read('typed-in.link.txt').trim()));
