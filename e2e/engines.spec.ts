import { chromium, expect, test } from '@playwright/test';
import puppeteer, { type LaunchOptions, type Page } from 'puppeteer-core';
import which from 'which';
import { findLightChromium } from '../scripts/find-browser.ts';
import { SAMPLER_KINDS } from '../src/core/samplers/options.ts';
import { experimentToJson } from '../src/experiment/file.ts';
import { parseExperiment } from '../src/experiment/schema.ts';
import { linkTo } from '../src/formats/link/write.ts';
import { FUNCTION_NAMES } from '../src/objectives/formula/built-ins.ts';
import { CALLS, PORTABLE_PLANS } from '../test/support/portable-plans.ts';
import { inNode } from './explore-support.ts';
import { linkOf, payloadOf } from './sharing/command.ts';

// Playwright drives only its own build of Firefox, so both browsers go through Puppeteer.
const ENGINES: Record<string, LaunchOptions> = {
  Chromium: {
    executablePath: findLightChromium() ?? chromium.executablePath(),
    args: process.getuid?.() === 0 || process.env.CI ? ['--no-sandbox'] : [],
  },
  Firefox: {
    browser: 'firefox',
    executablePath:
      process.env.PARZEN_FIREFOX ||
      ['firefox-esr', 'firefox'].map((name) => which.sync(name, { nothrow: true })).find(Boolean),
  },
};

/** The links that Node wrote, and the trials that it ran. */
let cases = [];

test.beforeAll(async () => {
  const caseOf = async (plan) => {
    // Some of the engines' own functions differ on under 1% of inputs, so a hundred trials could miss it.
    const steps = plan.title === 'functions' ? [{ ...plan.steps[0], trials: 2000 }] : plan.steps;
    const experiment = await inNode({ ...plan, steps });
    // A link would carry the trials of these samplers, so the browser is given the plan to run.
    const runThere = ['frontier', 'gp', 'cma-es'].includes(plan.title);
    const { fragment } = await linkTo(runThere ? parseExperiment(plan) : experiment);
    // With no studies to compare, that view draws nothing, and only the trials matter here.
    const link = runThere ? fragment : linkOf({ ...payloadOf(fragment), place: { view: 'compare' } });
    return { ...JSON.parse(experimentToJson(experiment)), runThere, link };
  };
  cases = await Promise.all(PORTABLE_PLANS.map(caseOf));
});

test('the links cover every sampler and every formula function, and carry no trials', () => {
  const kinds = cases.flatMap(({ steps }) => steps.map((step) => step.sampler.kind));
  expect(new Set(kinds)).toEqual(new Set(SAMPLER_KINDS));
  expect(FUNCTION_NAMES.filter((name) => !CALLS.some((call) => call.startsWith(`${name}(`)))).toEqual([]);
  for (const { link, trials } of cases) {
    expect(payloadOf(link).runs.flatMap((run) => run.carried)).toEqual([]);
    expect(trials.filter((trial) => trial.state === 'complete').length).toBeGreaterThan(10);
  }
});

async function exportedTrials(page: Page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'), { polling: 100 });
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = () => undefined;
    URL.createObjectURL = (blob) => {
      globalThis.exported = blob;
      return '';
    };
  });
  await page.locator('header button[aria-label="More"]').click();
  await page.locator('[role="menuitem"]::-p-text(JSON)').click();
  return JSON.parse(await page.evaluate(() => globalThis.exported.text())).trials;
}

for (const [engine, options] of Object.entries(ENGINES)) {
  test(`${engine} replays every link to the trials that Node ran`, async ({ baseURL }) => {
    const missing = `${engine} was not found; put it on PATH or set PARZEN_${engine.toUpperCase()}`;
    if (!options.executablePath && !process.env.CI) console.warn(`Skipped: ${missing}`);
    test.skip(!options.executablePath && !process.env.CI, missing);
    expect(options.executablePath, missing).toBeTruthy();
    test.slow();
    const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1000, height: 600 } });
    try {
      const page = await browser.newPage();
      page.setDefaultTimeout(90_000);
      await page.goto(baseURL + cases[0].link);
      for (const [index, { title, link, runThere, trials }] of cases.entries()) {
        if (index > 0) await page.evaluate((hash) => location.assign(hash), link);
        await page.waitForFunction((name) => document.title.startsWith(`${name} ·`), { polling: 100 }, title);
        if (runThere) await page.locator('button.primary::-p-text(Run)').click();
        expect(await exportedTrials(page), title).toEqual(trials);
        expect(await page.$('.notice-warning'), title).toBeNull();
      }
    } finally {
      await browser.close();
    }
  });
}
