import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { experimentToJson } from '../src/experiment/file.ts';
import { parzen } from '../test/support/cli.ts';
import { importedStudy } from '../test/support/fixes.ts';
import { float } from '../test/support/studies.ts';
import { axe } from './axe.ts';
import { expect, settled, test } from './support.ts';

const MARKUP = '</text></svg><img src=x onerror=alert(1)>';
const rows = Array.from({ length: 40 }, (_, i) => {
  const [x, y] = [i / 40, ((i * 17) % 40) / 40];
  return [{ x, [MARKUP]: y }, (x - 1.5) ** 2 + (y - 1.5) ** 2];
});
const study = experimentToJson(
  importedStudy({ x: float(0, 1), [MARKUP]: float(0, 1) }, rows, { title: `</title>${MARKUP}` }),
);

test('ticked fixes give the code and the report that the command gives', async ({ page }, { outputDir }) => {
  await page.route('**/experiment.json', (route) => route.fulfill({ body: study }));
  await page.goto('./#served');
  await page.getByRole('navigation').getByRole('button', { name: 'Study' }).click();
  await page.getByRole('button', { name: 'Tick all' }).click();
  await page.getByRole('button', { name: /^Apply \d fixes/ }).click();
  await settled(page);
  await page.reload();
  await expect(page.getByRole('region', { name: /^Applied fixes/ })).toContainText('upper bound of x, 1,');

  const [file, written] = [join(outputDir, 'study.json'), join(outputDir, 'report.html')];
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(file, study);
  const printed = parzen('check', file, '--code', '--report', written).stdout;
  for (const name of ['Changed lines', 'Code that carries the history over'])
    expect(printed).toContain(
      `\n${await page.getByRole('figure', { name }).locator('code').textContent()}\n`,
    );

  await page.getByRole('button', { name: 'More', exact: true }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Report (HTML)' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe(readFileSync(written, 'utf8'));

  const code = page.getByRole('figure', { name: 'Code that carries the history over' }).locator('pre');
  await expect(code.locator('.tok-keyword').first()).toBeVisible();
  expect(
    await code.evaluate((pre) => pre.scrollHeight - pre.clientHeight + pre.scrollWidth - pre.clientWidth),
  ).toBe(0);

  await page.goto(pathToFileURL(written).href);
  await expect(page.locator('pre .tok-keyword').first()).toBeVisible();
  // A narrow page may scroll a table, but breaks no number in two.
  await page.setViewportSize({ width: 320, height: 700 });
  const linesOfNumbers = await page.locator('dd, .result').evaluateAll((all) =>
    all.map((number) => {
      const text = document.createRange();
      text.selectNodeContents(number);
      return text.getClientRects().length;
    }),
  );
  expect(linesOfNumbers).toEqual([1, 1, 1]);
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`</title>${MARKUP}`);
  await expect(page.locator('script, img, a, link')).toHaveCount(0);
  await expect(page.getByRole('row', { name: 'x [0, 1] [0, 2]' })).toBeVisible();
  await expect(page.locator('article[data-kind]:not(:has(svg))')).toHaveCount(0);

  // The browser itself measures where the trials are drawn, against the labels of the axis.
  const figure = page.locator('article', { hasText: 'upper bound of x, 1,' });
  const middles = (selector) =>
    figure
      .locator(selector)
      .evaluateAll((all) =>
        all.map((one) => one.getBoundingClientRect()).map(({ left, right }) => (left + right) / 2),
      );
  const [[zero], [one]] = [await middles('text.x:text-is("0")'), await middles('text.x:text-is("1")')];
  const drawn = (await middles('g[data-name] path')).map((at) => (at - zero) / (one - zero));
  expect(drawn.sort((a, b) => a - b)).toEqual(rows.map(([{ x }]) => expect.closeTo(x, 2)));
  expect((await axe(page).analyze()).violations).toEqual([]);
});
