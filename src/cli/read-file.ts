import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { textOf } from '../formats/bytes.ts';
import type { FolderEntry } from '../formats/folder.ts';

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export const unreadable = (path: string, cause: unknown): InputError =>
  new InputError(`cannot read ${path} (${messageOf(cause)}); check the path`);

export const tooLarge = (path: string): InputError =>
  new InputError(`${path} is over the limit of 500 MB for a file`);

/** Undefined if there is more than the limit. */
async function readWithinLimit(path: string): Promise<Uint8Array | undefined> {
  const info = await stat(path);
  if (info.isFile()) return info.size <= LIMITS.fileBytes ? readFile(path) : undefined;
  // A pipe has no size to ask for, and may never end.
  const bytes = await buffer(createReadStream(path, { end: LIMITS.fileBytes }));
  return bytes.length <= LIMITS.fileBytes ? bytes : undefined;
}

export async function readBytes(path: string): Promise<Uint8Array> {
  if (isFolder(path)) throw new InputError(`${path} is a folder; name a file in it`);
  const bytes = await readWithinLimit(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  if (!bytes) throw tooLarge(path);
  return bytes;
}

export async function readText(path: string): Promise<string> {
  return textOf(await readBytes(path), `; save ${path} as UTF-8`);
}

export async function entriesOf(folder: string): Promise<FolderEntry<Uint8Array>[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw unreadable(folder, error);
  });
  return names.map((name) => {
    const path = join(folder, name);
    return isFolder(path) ? { name, entries: () => entriesOf(path) } : { name, file: () => readBytes(path) };
  });
}
