import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished, test } from 'vitest';

export const PARZEN = resolve('dist/cli/parzen.js');

export const IS_WINDOWS = process.platform === 'win32';

/** For a test that needs a POSIX shell, signals, or the modes of files. */
export const posixTest = test.skipIf(IS_WINDOWS);

/** Runs the built command. */
export function parzen(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [PARZEN, ...args], {
    encoding: 'utf8',
    maxBuffer: 1e9,
  });
  return { status, stdout, stderr };
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  // On macOS the temporary folder is behind a link, and on Windows it has a short name.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'parzen-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Writes text or bytes as they are, and anything else as JSON. */
export function scratchFile(name: string, content: unknown) {
  const path = join(scratchFolder(), name);
  writeFileSync(
    path,
    typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
  );
  return path;
}
