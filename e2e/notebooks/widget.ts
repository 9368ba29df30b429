import type { FrameLocator, Page } from '@playwright/test';
import { pullWall } from '../explore-support.ts';
import { settled } from '../support.ts';

/** The playground in a frame, as much like a page as the other tests' helpers need. */
export function asPage(page: Page, frame: FrameLocator) {
  const finders = ['locator', 'getByRole', 'getByText', 'getByLabel'];
  return {
    ...Object.fromEntries(finders.map((name) => [name, frame[name].bind(frame)])),
    mouse: page.mouse,
    keyboard: page.keyboard,
    waitForEvent: page.waitForEvent.bind(page),
  } as Page;
}

export const bar = (widget) => widget.getByRole('region', { name: 'Following' });
export const themeOf = (widget) => widget.locator('html');

export async function dragWall(widget) {
  await settled(widget);
  await pullWall(widget, 1, 1.1);
  await widget.mouse.up();
  await settled(widget);
}
