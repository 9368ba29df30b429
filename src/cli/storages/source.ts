import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { JournalReader } from '../../formats/journal/read-studies.ts';
import { storageKind } from '../../formats/open.ts';
import { Replaced, type Source, type Storage } from '../../formats/optuna/stored-study.ts';
import { serverSource } from '../../formats/servers/source.ts';
import { unquoted } from '../../formats/servers/url.ts';
import { isFile, tooLarge } from '../read-file.ts';
import { type LiveFile, withFileIfAny, withSameFile } from './live-file.ts';
import { openSqliteFile } from './sqlite-file.ts';

const OPENERS = { sqlite: openSqliteFile, journal: openJournalFile };

async function openStorageFile(path: string): Promise<Storage> {
  return withFileIfAny(path, (file) => {
    if (!file) throw new InputError(`the file ${path} is not there`);
    const kind = storageKind(file);
    if (!kind) throw new InputError(`the file ${path} is neither an Optuna database nor a journal`);
    // SQLite keeps its other files beside the real one.
    return OPENERS[kind](realpathSync(path), file.identity);
  });
}

function fileSource(path: string): Source {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`${path} is a folder; name the file`);
  if (withFileIfAny(path, (file) => file && file.size > LIMITS.fileBytes)) throw tooLarge(path);
  return { label: basename(path), open: () => openStorageFile(path) };
}

function sqlitePath(url: string): string {
  const [, path] = /^[\w+]+:\/\/\/(?:file:)?([^?]+)/.exec(url) ?? [];
  if (path === undefined || path === ':memory:') {
    throw new InputError(
      'this SQLite URL names no file; write sqlite:///study.db, or sqlite:////full/path/study.db',
    );
  }
  // SQLAlchemy decodes the path only since version 2.1.
  return existsSync(path) ? path : unquoted(path);
}

export function isStorageFile(path: string): boolean {
  return isFile(path) && withFileIfAny(path, (file) => file && storageKind(file)) !== undefined;
}

/** The storage that FILE names, by a URL or a path. Undefined if it is anything else, a pipe included. */
export function sourceOf(file: string): Source | undefined {
  if (existsSync(file)) return isStorageFile(file) ? fileSource(file) : undefined;
  const url = file.trim();
  if (/^sqlite(\+\w+)?:\/\//i.test(url)) return fileSource(sqlitePath(url));
  return /^(?!https?:)[\w+:]+:\/\//i.test(url) ? serverSource(url) : undefined;
}

/** A journal only grows, so it is another one if the last bytes that were read have changed. */
const TAIL_BYTES = 4096;

export function openJournalFile(path: string, identity: string): Storage {
  const reader = new JournalReader();
  let tail: Uint8Array = new Uint8Array();
  const lastRead = (file: LiveFile): Uint8Array => {
    const length = Math.min(TAIL_BYTES, reader.offset);
    return file.read(reader.offset - length, length);
  };
  const catchUp = (): void =>
    withSameFile(path, identity, (file) => {
      if (Buffer.compare(lastRead(file), tail) !== 0) throw new Replaced();
      reader.catchUp(file);
      tail = lastRead(file);
    });
  return {
    async studies() {
      catchUp();
      return reader.entries(catchUp);
    },
    close() {},
  };
}
