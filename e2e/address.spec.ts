import { linkOf, payloadOf } from './sharing/command.ts';
import {
  button,
  chooseFiles,
  expectAddress,
  planOf,
  setHigh,
  shown,
  visit,
  visitBlank,
} from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

const trials = [0, 1, 2].map((number) => ({
  number,
  step: 0,
  state: 'complete',
  params: { x: number / 4, y: 0.5 },
  values: [number],
  attrs: { api_key: 'sk-private', rounds: 87 },
}));

test('the address bar holds no text attribute, and neither a reload nor Back loses one', async ({ page }) => {
  const addresses = [];
  page.on('framenavigated', (frame) => addresses.push(frame.url()));
  await visitBlank(page);
  await chooseFiles(page, ['a.json', JSON.stringify(planOf('Keys', 20, { trials }))]);
  await expectAddress(page, { runs: [{ carried: trials.map(() => ({ attrs: { rounds: 87 } })) }] });

  await page.reload();
  await settled(page);
  expect((await shown(page)).trials).toEqual(trials);

  await button(page, 'New problem').click();
  await expectAddress(page, { runs: [{ carried: [] }] });
  await page.reload();
  await page.goBack();
  await settled(page);
  expect((await shown(page)).trials).toEqual(trials);

  const links = addresses.filter((address) => address.includes('#v1.'));
  expect(JSON.stringify(links.map(payloadOf))).not.toContain('sk-private');
});

test('the list of lessons has an address of its own, and the study is still there behind it', async ({
  page,
}) => {
  await visit(page, linkOf({ experiment: planOf('Typed', 20, { objective: undefined, trials }) }));
  await setHigh(page, 'x', 2);
  const before = await shown(page);
  await button(page, 'Lessons').click();
  expect(new URL(await page.evaluate('location.href')).hash).toBe('#lessons');
  await button(page, 'Share').click();
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(page.url());
  await page.reload();
  await button(page, 'Explore').click();
  await settled(page);
  expect(await shown(page)).toEqual(before);
  await expectAddress(page, { experiment: { title: 'Typed' } });
});
