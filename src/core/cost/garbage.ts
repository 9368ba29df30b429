import type { Trial } from '../study/trial.ts';
import { isLarge } from './size.ts';

const EVERY_MS = 2500;
const BALLAST_BYTES = 160_000_000;

let invitedAt = 0;

/**
 * Call this while working on a study. V8 lets a thread's garbage grow to twice what is in use, which beside a large
 * study is hundreds of megabytes. A buffer that is never written to takes no memory, but makes V8 collect.
 */
export function inviteCollection(trials: readonly Trial[]): void {
  if (Math.abs(Date.now() - invitedAt) < EVERY_MS || !isLarge(trials)) return;
  invitedAt = Date.now();
  // A bundler would drop a plain `new`, as having no effect.
  Reflect.construct(ArrayBuffer, [BALLAST_BYTES]);
}
