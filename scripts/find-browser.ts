import which from 'which';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

const SHELL = 'chromium-headless-shell';

function firstOf(names: string[]): string | undefined {
  return (
    process.env.PARZEN_CHROMIUM ||
    names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ||
    undefined
  );
}

/** `PARZEN_CHROMIUM`, or a Chromium or Chrome on PATH. Undefined means Playwright's own build. */
export const findChromium = (): string | undefined => firstOf([...NAMES, SHELL]);

/** For tests, the headless shell comes first: it is the same engine, and opens a page with much less work. */
export const findLightChromium = (): string | undefined => firstOf([SHELL, ...NAMES]);
