import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Page } from '@playwright/test';
import { findChromium } from '../../scripts/find-browser.ts';

/** The built command, serving the page and any `file`. */
export async function serve(...file: string[]): Promise<{ address: string; stop(): void }> {
  const server = spawn(process.execPath, ['dist/cli/parzen.js', ...file, '--port', '0']);
  return { address: String((await once(server.stdout, 'data'))[0]).trim(), stop: () => server.kill() };
}

/** No name resolves, so that no page waits for a font from the network. */
export const launch = (): Promise<Browser> =>
  chromium.launch({
    executablePath: findChromium(),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });

/** A tab with nothing in its cache or storage. */
export async function newTab(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  page.setDefaultTimeout(180_000);
  // tsx wraps named functions in this helper, those that are sent to the page too.
  await page.addInitScript('globalThis.__name = (named) => named');
  return page;
}

/** Waits until such an element has the text and nothing is busy. A locator would look only twice a second. */
export async function shown(page: Page, selector = '.js-plotly-plot', text = ''): Promise<void> {
  await page.waitForFunction(
    ([selector, text]) =>
      !document.querySelector('[aria-busy="true"]') &&
      [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text)),
    [selector, text],
    { polling: 10 },
  );
}

/** Clicks at once, where a locator would first watch the control for some frames. */
export const press = (page: Page, text: string, selector = 'button, [role=menuitem]'): Promise<void> =>
  page.evaluate(
    ([text, selector]) =>
      [...document.querySelectorAll<HTMLElement>(selector)]
        .find(({ textContent }) => textContent.trim().startsWith(text))
        .click(),
    [text, selector],
  );

const SWEEP_SECONDS = 2;
const MOVES_PER_SECOND = 125;
// A wall moves in steps of about 1% of its axis, and every frame has to bring a new position.
const PIXELS_PER_SECOND = 700;

/** Runs in the page: the seconds between frames that show new data in the main plot. */
async function watchRedraws(duration: number): Promise<number> {
  const [canvas, plot] = ['motion', 'plot'].map((kind) =>
    document.querySelector(`[data-${kind}="densities"]`),
  );
  const look = () => canvas.data ?? plot.data;
  const start = performance.now();
  let [seen, redraws, seconds] = [look(), 0, 0];
  while (seconds < duration || redraws === 0) {
    await new Promise(requestAnimationFrame);
    redraws += Number(look() !== seen);
    [seen, seconds] = [look(), (performance.now() - start) / 1000];
    if (seconds > 30 * duration) throw new Error('The plot does not follow the pointer.');
  }
  return seconds / redraws;
}

/** Moves a slider's handle to and fro, through the browser's own input queue. Gives the seconds for each redraw. */
export async function sweep(page: Page, slider: string | RegExp, reach: number): Promise<number> {
  const box = await page.getByRole('slider', { name: slider, exact: true }).boundingBox();
  const [x, y] = [box.x + box.width - 8, box.y + 12];
  const session = await page.context().newCDPSession(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  let moving = true;
  const watching = page.evaluate(watchRedraws, SWEEP_SECONDS).finally(() => {
    moving = false;
  });
  // Like a mouse, it does not wait for the page.
  const moves = [];
  while (moving) {
    const travelled = ((performance.now() / 1000) * PIXELS_PER_SECOND) % (2 * reach);
    const at = { x: x - reach + Math.abs(reach - travelled), y };
    moves.push(session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', button: 'left', ...at }));
    await sleep(1000 / MOVES_PER_SECOND);
  }
  await Promise.all(moves);
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await shown(page);
  return watching;
}
