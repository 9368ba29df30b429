import { build, preview } from 'vite';
import { offline } from '../scripts/vite/offline.ts';
import site from '../vite.config.ts';
import { expect, idle, test } from './support.ts';

test('two workspaces on one page do not touch each other, the address or storage', async ({ page }, info) => {
  const config = {
    ...site,
    configFile: false,
    plugins: site.plugins.filter((plugin) => plugin !== offline),
    logLevel: 'error',
    build: {
      ...site.build,
      outDir: info.outputPath('site'),
      rolldownOptions: { input: 'e2e/two-workspaces/index.html' },
    },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);
  const server = await preview(config);
  try {
    const address = `${server.resolvedUrls.local[0]}e2e/two-workspaces/`;
    await page.goto(address);
    const [first, second] = [page.locator('#first'), page.locator('#second')];
    const high = (within) => within.getByRole('textbox', { name: 'reg_alpha high' });
    const countIn = (id) => page.evaluate(`${id}Playground.state().experiment.trials.length`);

    await first.getByRole('button', { name: /^Run / }).click();
    await expect.poll(() => countIn('first')).toBe(40);
    for (const [within, value] of [
      [first, '2'],
      [second, '3'],
    ]) {
      await high(within).fill(value);
      await high(within).press('Enter');
    }
    await idle(page);
    expect(await countIn('second')).toBe(0);

    // With the focus in neither, a key is for the one that was used last.
    await page.evaluate('document.activeElement.blur()');
    await page.keyboard.press('Control+z');
    await expect(high(second)).toHaveValue('1');
    await expect(high(first)).toHaveValue('2');

    await page.evaluate('secondPlayground.unmount()');
    await expect(second).toBeEmpty();
    await page.keyboard.press('Control+z');
    await expect(high(first)).toHaveValue('1');
    await expect(first.locator('[data-plot="densities"].js-plotly-plot')).toBeVisible();

    expect(page.url()).toBe(address);
    expect(await page.evaluate('indexedDB.databases()')).toEqual([]);
  } finally {
    await server.close();
  }
});
