// The layouts are from https://www.sqlite.org/fileformat.html.
import { InputError } from '../../core/errors.ts';
import { type Bytes, viewOf } from '../bytes.ts';
import { WalIndex } from './wal.ts';

export const HEADER_BYTES = 100;
export const COPY_AGAIN = 'copy it again while no study is writing to it';

/** A database as of its last commit. Pages count from 1. */
export interface Pages {
  pageBytes: number;
  count: number;
  page(number: number): Uint8Array;
}

/** The pages that a second file holds in place of the database's own, and how many pages there then are in all. */
export interface Overlay {
  count: number;
  page(number: number): Uint8Array | undefined;
}

export interface DatabaseFiles {
  main: Bytes;
  wal?: Bytes;
  journal?: Uint8Array;
}

export function isSqlite(bytes: Uint8Array): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 16)) === 'SQLite format 3\0';
}

export function usesWal(header: Uint8Array): boolean {
  return header[18] === 2;
}

const JOURNAL_MAGIC = 0xd9d505f920a163d7n;
const JOURNAL_HEADER_BYTES = 28;

/** The pages as they were before a write that is under way, or whose writer was killed. */
function rolledBack(journal: Uint8Array, pageBytes: number): Overlay | undefined {
  const view = viewOf(journal);
  const isHeader = (at: number): boolean =>
    at + JOURNAL_HEADER_BYTES <= journal.length && view.getBigUint64(at) === JOURNAL_MAGIC;
  // The mark is written last, just before the database itself is touched.
  if (!isHeader(0)) return undefined;
  const sectorBytes = Math.max(view.getUint32(20), JOURNAL_HEADER_BYTES);
  const recordBytes = pageBytes + 8;
  const pages = new Map<number, Uint8Array>();
  for (let at = 0; isHeader(at); at = Math.ceil(at / sectorBytes) * sectorBytes) {
    let records = view.getUint32(at + 8);
    for (at += sectorBytes; records > 0 && at + recordBytes <= journal.length; records--, at += recordBytes) {
      pages.set(view.getUint32(at), journal.subarray(at + 4, at + 4 + pageBytes));
    }
  }
  return { count: view.getUint32(16), page: (number) => pages.get(number) };
}

/** What SQLite would make of a database and the files beside it. sql.js takes only one file. */
export function committedPages({ main, wal, journal }: DatabaseFiles, index = new WalIndex()): Pages {
  const cutShort = (): InputError => new InputError(`this SQLite database is cut short; ${COPY_AGAIN}`);
  const header = main.read(0, HEADER_BYTES);
  if (header.length < HEADER_BYTES) throw cutShort();
  const stated = viewOf(header).getUint16(16);
  const pageBytes = stated === 1 ? 65_536 : stated;
  if (pageBytes < 512) throw new InputError(`this SQLite database is damaged; ${COPY_AGAIN}`);
  const overlay: Overlay | undefined = usesWal(header)
    ? wal && index.overlay(wal, pageBytes)
    : journal && rolledBack(journal, pageBytes);
  if (!overlay && main.size < pageBytes * viewOf(header).getUint32(28)) throw cutShort();
  return {
    pageBytes,
    count: overlay?.count ?? Math.floor(main.size / pageBytes),
    page(number) {
      const page = overlay?.page(number) ?? main.read((number - 1) * pageBytes, pageBytes);
      // The log is taken in already, so SQLite is not to look for one.
      return number === 1 ? Uint8Array.from(page).fill(1, 18, 20) : page;
    },
  };
}
