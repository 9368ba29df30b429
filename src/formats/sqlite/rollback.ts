// The layout is from https://www.sqlite.org/fileformat.html, "The Rollback Journal".
import { viewOf } from '../bytes.ts';
import type { Overlay } from './pages.ts';

const MAGIC = 0xd9d505f920a163d7n;
const HEADER_BYTES = 28;

/** The pages as they were before a write that is under way, or whose writer was killed. */
export function rolledBack(journal: Uint8Array, pageBytes: number): Overlay | undefined {
  const view = viewOf(journal);
  const isHeader = (at: number): boolean =>
    at + HEADER_BYTES <= journal.length && view.getBigUint64(at) === MAGIC;
  // The mark is written last, just before the database itself is touched.
  if (!isHeader(0)) return undefined;
  const sectorBytes = Math.max(view.getUint32(20), HEADER_BYTES);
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
