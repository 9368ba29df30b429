import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.ts';
import type { Storage } from '../../formats/optuna/stored-study.ts';
import { listStudies, type Row, type Sql } from '../../formats/rdb/read-studies.ts';
import { type Engine, loadEngine, SQLITE } from '../../formats/sqlite/database.ts';
import { committedPages, HEADER_BYTES, usesWal } from '../../formats/sqlite/pages.ts';
import { warningOfWal } from '../../formats/sqlite/read-studies.ts';
import { WAL_HEADER_BYTES, WalIndex } from '../../formats/sqlite/wal.ts';
import { type LiveFile, withFileIfAny, withSameFile } from './live-file.ts';

// SQLite's own readers take a lock, which writers have to wait for. This takes none, and checks afterwards that
// nothing was written meanwhile. If something was, the pages that the queries needed are copied in one go, which is
// quick enough to fit between two writes, and the queries run again on the copies.

const PATIENCE_MS = 20_000;

/** Changes with each commit to the main file, whose header counts them, and whenever the log starts anew. */
function stampOf(main: LiveFile, wal: LiveFile | undefined): string {
  return [main.stamp(), main.read(0, HEADER_BYTES).join(), wal?.read(0, WAL_HEADER_BYTES).join()].join(' ');
}

class SqliteFile {
  private readonly walIndex = new WalIndex();
  private hasSeenWal = false;
  /** A writer that closes the database takes its `-wal` file in and deletes it, so one that was seen is not missed. */
  lacksWal = false;

  constructor(
    private readonly path: string,
    private readonly identity: string,
    private readonly run: Engine,
  ) {}

  async ask(queries: string[]): Promise<Row[][]> {
    const needed = new Set<number>();
    for (const start = performance.now(); performance.now() - start < PATIENCE_MS; await sleep(1)) {
      const rows = withSameFile(this.path, this.identity, (main) => this.attempt(main, queries, needed));
      if (rows) return rows;
    }
    throw new InputError(
      `the file ${this.path} never stops changing for long enough to be read; try again, or open a copy`,
    );
  }

  /** Undefined if a write got in the way. */
  private attempt(opened: LiveFile, queries: string[], needed: Set<number>): Row[][] | undefined {
    const mainStamp = stampOf(opened, undefined);
    // The files beside it are opened after that stamp, so that they are at least as new.
    const journal = withFileIfAny(`${this.path}-journal`, (file) => file?.read(0, file.size));
    return withFileIfAny(`${this.path}-wal`, (wal) => {
      this.hasSeenWal ||= wal !== undefined;
      this.lacksWal = !this.hasSeenWal && usesWal(opened.read(0, HEADER_BYTES));
      const stamp = stampOf(opened, wal);
      const isQuiet = (): boolean => stamp.startsWith(mainStamp) && stampOf(opened, wal) === stamp;
      let whollyCopied = false;
      try {
        const pages = committedPages({ main: opened, wal, journal }, this.walIndex);
        const copies = new Map([...needed].map((number) => [number, pages.page(number)]));
        if (!isQuiet()) return undefined;
        whollyCopied = true;
        const page = (number: number): Uint8Array => {
          needed.add(number);
          whollyCopied &&= copies.has(number);
          return copies.get(number) ?? pages.page(number);
        };
        const rows = this.run({ ...pages, page }, queries);
        return whollyCopied || isQuiet() ? rows : undefined;
      } catch (error) {
        if (whollyCopied || isQuiet()) throw error;
        return undefined;
      }
    });
  }
}

export async function openSqliteFile(path: string, identity: string): Promise<Storage> {
  const file = new SqliteFile(path, identity, await loadEngine());
  const sql: Sql = { ...SQLITE, ask: (queries) => file.ask(queries) };
  return { studies: () => warningOfWal(listStudies(sql), () => file.lacksWal), close() {} };
}
