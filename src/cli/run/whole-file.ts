import { accessSync, chmodSync, constants, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import stubborn from 'stubborn-fs';

/** On Windows a rename fails for as long as a virus scanner or an indexer has either file open. */
const PATIENCE = { timeout: 3000 };

/** Makes a file that does not exist yet, and leaves no part of it if not all of `text` reaches the disk. */
export function createWhole(path: string, text: string, mode?: number): void {
  writeFileSync(path, '', { flag: 'wx', mode });
  try {
    writeFileSync(path, text, { flush: true });
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

/**
 * Replaces the file, or leaves it as it was. The caller must be its only writer. The libraries that do all of
 * this take a short write for a whole one, and a full disk gives just that.
 */
export function replaceWhole(path: string, text: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined) accessSync(path, constants.W_OK);
  const draft = join(dirname(path), `.${basename(path)}.saving`);
  rmSync(draft, { force: true });
  createWhole(draft, text, mode);
  // The mode of a new file is cut by the umask.
  if (mode !== undefined && statSync(draft).mode !== mode) chmodSync(draft, mode);
  stubborn.retry.renameSync(PATIENCE)(draft, path);
}
