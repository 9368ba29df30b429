import { readFileSync } from 'node:fs';
import { FRAME } from './notebooks/hosts.ts';
import { asPage, bar, dragWall, themeOf } from './notebooks/widget.ts';
import { runInNode } from './sharing/command.ts';
import { button, highOf, planOf, shown } from './sharing/page.ts';
import { expect, settled, test } from './support.ts';

/** A notebook's frame that lets a widget do as little as VS Code's, with a stand-in for the kernel. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; style-src 'unsafe-inline'; img-src data: blob:; font-src data:";

async function addWidget({ module, html, json }) {
  const { default: widget } = await import(
    URL.createObjectURL(new Blob([module], { type: 'text/javascript' }))
  );
  let hear = (_message) => {};
  const model = {
    get: (name) => ({ build: '1', height: 600, picture: '', picture_class: 'picture' })[name],
    on(event, listener) {
      if (event === 'msg:custom') hear = listener;
    },
    send({ needsPage }) {
      if (needsPage) window.pagesSent = (window.pagesSent ?? 0) + 1;
      if (needsPage) hear({ kind: 'page', html });
      hear({ kind: 'update', since: null, revision: 'a', json, isFlexible: false });
    },
  };
  const { initialize, render } = widget();
  initialize({ model });
  render({ model, el: document.body.appendChild(document.createElement('div')) });
}

test('two widgets share one page in a sandboxed frame that allows only blob: workers', async ({ page }) => {
  await page.setViewportSize({ width: 940, height: 1300 });
  await page.route('**/outputs.html', (route) =>
    route.fulfill({
      contentType: 'text/html',
      headers: { 'Content-Security-Policy': POLICY },
      body: '<p>Out',
    }),
  );
  await page.route('**/editor.html', (route) =>
    route.fulfill({
      contentType: 'text/html',
      body: '<iframe sandbox="allow-scripts allow-forms allow-downloads" src="outputs.html" width=900 height=1280>',
    }),
  );
  await page.goto('editor.html');
  const [, outputs] = page.frames();
  const fontAround = () => outputs.evaluate(() => getComputedStyle(document.body).font);
  const font = await fontAround();
  const [module, html] = ['widget.js', 'standalone.html'].map((file) =>
    readFileSync(`dist/site/${file}`, 'utf8'),
  );
  for (const title of ['One', 'Two']) {
    const { trials, steps } = runInNode(planOf(title));
    const plan = { version: 1, title, steps: [{ ...steps[0], ended: 'imported' }] };
    const update = {
      source: 'Python',
      study: title,
      revision: 'a',
      delta: { plan, count: 20, changed: trials },
    };
    await outputs.evaluate(addWidget, { module, html, json: JSON.stringify(update) });
  }
  const [one, two] = [0, 1].map((index) => asPage(page, outputs.frameLocator(FRAME).nth(index)));
  await dragWall(one);
  await expect(bar(one)).toContainText('study.optimize(pp.flexible(objective))');
  await settled(two);
  await expect(button(two, 'Undo')).toBeDisabled();
  expect([highOf(await shown(one)) > 1, highOf(await shown(two))]).toEqual([true, 1]);
  expect([await outputs.evaluate('pagesSent'), await fontAround()]).toEqual([1, font]);

  await outputs.evaluate(() => Object.assign(document.body.style, { color: 'oklch(0.9 0 0)' }));
  await expect(themeOf(two)).toHaveAttribute('data-theme', 'dark');
});
