/// <reference path="./sql-wasm-inline.d.ts" />
import type { Database } from 'sql.js';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Row, Sql } from '../rdb/read-studies.ts';
import { COPY_AGAIN, type Pages } from './pages.ts';

export type Engine = (pages: Pages, queries: string[]) => Row[][];

export const SQLITE: Omit<Sql, 'ask'> = {
  columnsOf: (tables) =>
    `SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND m.name IN (${tables})`,
  batch: 250,
};

/**
 * sql.js keeps a `slice` of the bytes that it is given, and reads that through `subarray`. Standing in for both
 * lets SQLite fetch the few pages that a query needs, where a copy would cost the whole file each time.
 */
function asFile({ pageBytes, count, page }: Pages): ArrayLike<number> {
  const file = {
    length: count * pageBytes,
    slice: (): unknown => file,
    subarray(start: number, end: number): Uint8Array {
      const offset = start % pageBytes;
      try {
        return page((start - offset) / pageBytes + 1).subarray(offset, offset + end - start);
      } catch {
        // Nothing may be thrown through WebAssembly. SQLite reports an empty page as damage.
        return new Uint8Array(end - start);
      }
    },
  };
  return file;
}

function rowsOf(database: Database, query: string): Row[] {
  const statement = database.prepare(query);
  const rows: Row[] = [];
  while (statement.step()) rows.push(statement.get());
  return rows;
}

export async function loadEngine(): Promise<Engine> {
  // This build carries its WebAssembly inside, so the page and the bundled command load it the same way.
  const { default: initSqlJs } = await import('sql.js/dist/sql-wasm-inline.js');
  const sqlite = await initSqlJs();
  return (pages, queries) => {
    const database = new sqlite.Database(asFile(pages));
    try {
      return queries.map((query) => rowsOf(database, query));
    } catch (error) {
      throw new InputError(`this SQLite database is damaged (${messageOf(error)}); ${COPY_AGAIN}`);
    } finally {
      database.close();
    }
  };
}
