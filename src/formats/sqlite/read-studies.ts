import { InputError } from '../../core/errors.ts';
import { perObject } from '../../core/records.ts';
import { inMemory } from '../bytes.ts';
import { NoTrialsYet } from '../optuna/import-study.ts';
import type { OnProgress, StoredStudy, StudyEntry } from '../optuna/stored-study.ts';
import { listStudies, NotOptuna } from '../rdb/read-studies.ts';
import { loadEngine, SQLITE } from './database.ts';
import { committedPages, usesWal } from './pages.ts';

const WAL_ADVICE =
  'If a file of the same name ending in -wal lies beside the original, keep the two together and open them so';

const WAL_NOTE = `This database keeps its newest trials in a second file, so some may be missing. ${WAL_ADVICE}.`;

export class EmptyWithoutWal extends NoTrialsYet {}

/** A database that was closed properly has no `-wal` file either, and nothing in it tells the two cases apart. */
export async function warningOfWal(
  listing: Promise<StudyEntry[]>,
  isMissing: () => boolean,
): Promise<StudyEntry[]> {
  const empty = `this database holds no trials. ${WAL_ADVICE}`;
  const studies = await listing.catch((error: unknown) => {
    throw error instanceof NotOptuna && isMissing() ? new InputError(empty) : error;
  });
  // A lone study is listed all the same, so that it can be waited for by name.
  if (isMissing() && studies.length !== 1 && studies.every(({ trials }) => trials === 0))
    throw new EmptyWithoutWal(empty);
  // A study that has not changed stays the same object, which spares a follower the import.
  const warned = perObject((study: StoredStudy) => ({ ...study, notes: new Set(study.notes).add(WAL_NOTE) }));
  return studies.map((entry) => ({
    ...entry,
    async read() {
      const study = await entry.read();
      if (!isMissing()) return study;
      if (studies.length === 1 && study.trials.length === 0) throw new EmptyWithoutWal(empty);
      return warned(study);
    },
  }));
}

export async function readSqlite(
  bytes: Uint8Array,
  wal: Uint8Array | undefined,
  onProgress?: OnProgress,
): Promise<StudyEntry[]> {
  const pages = committedPages({ main: inMemory(bytes), wal: wal && inMemory(wal) });
  const run = await loadEngine();
  const listing = listStudies({ ...SQLITE, ask: async (queries) => run(pages, queries) }, onProgress);
  return warningOfWal(listing, () => !wal && usesWal(bytes));
}
