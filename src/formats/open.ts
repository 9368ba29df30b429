import { InputError } from '../core/errors.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { experimentFromJson } from '../experiment/file.ts';
import { type Bytes, SAVE_AS_CSV, textOf } from './bytes.ts';
import { foreignBinary, foreignJson } from './foreign.ts';
import { isJournal, readJournal } from './journal/read-studies.ts';
import { isLink } from './link/in-messages.ts';
import type { OnProgress, StudyEntry } from './optuna/stored-study.ts';
import { isSqlite } from './sqlite/pages.ts';
import { readSqlite } from './sqlite/read-studies.ts';
import { isWal } from './sqlite/wal.ts';
import { packedIn, unpackContents } from './standalone.ts';
import { isWorkbook, readTable, readWorkbook, type Table } from './table/cells.ts';
import { looksNumeric } from './table/numbers.ts';

export interface FileToOpen {
  name: string;
  file: Bytes;
  /** A database's `-wal` file, if it came with one. */
  wal?: Uint8Array;
}

/** An experiment is ready. A storage needs a study picked, and a table its roles and ranges, before `importStudy`. */
export type OpenedFile =
  | { kind: 'experiment'; experiment: Experiment }
  | { kind: 'link'; text: string }
  | { kind: 'storage'; studies: StudyEntry[] }
  | { kind: 'table'; title: string; tables: Table[] };

const KINDS =
  'an experiment file, an Optuna SQLite database or journal, or a table of trials as CSV or xlsx, with a header row and a row for each trial';

export function storage(studies: StudyEntry[]): OpenedFile {
  if (studies.length === 0)
    throw new InputError('this Optuna storage holds no study; check that it is the right file');
  return { kind: 'storage', studies };
}

function experimentIn(text: string): Experiment {
  try {
    return experimentFromJson(text);
  } catch (error) {
    const foreign = foreignJson(text);
    throw foreign ? new InputError(foreign) : error;
  }
}

/** Tells the kinds of file apart by content. */
export async function openFile(
  { name, file, wal }: FileToOpen,
  onProgress?: OnProgress,
): Promise<OpenedFile> {
  const kind = storageKind(file);
  // A journal is many times as large as its study, so it is read piece by piece.
  if (kind === 'journal') return storage(readJournal(file, onProgress));
  const bytes = file.read(0, file.size);
  if (kind === 'sqlite') return storage(await readSqlite(bytes, wal, onProgress));
  if (isWal(bytes))
    throw new InputError("this is only a database's -wal file; open the database that lies beside it");
  const foreign = foreignBinary(name, bytes);
  if (foreign) throw new InputError(foreign);
  const title = name.replace(/\.\w+$/, '');
  if (isWorkbook(bytes)) {
    const tables = await readWorkbook(bytes);
    if (tables.length === 0) throw new InputError(`no sheet of this workbook holds a table; open ${KINDS}`);
    return { kind: 'table', title, tables };
  }
  const text = textOf(bytes, `${SAVE_AS_CSV}, or open ${KINDS}`);
  if (text.trim() === '') throw new InputError(`this file is empty; open ${KINDS}`);
  const packed = packedIn(text);
  const sent = packed && unpackContents(packed).experiment;
  if (sent) return { kind: 'experiment', experiment: sent };
  // An experiment with a comment or a fence before it is best helped by the message about its JSON.
  if (/^\s*(\[\s*)?\{/.test(text) || /(?<!")"steps"\s*:\s*\[/.test(text))
    return { kind: 'experiment', experiment: experimentIn(text) };
  const table = readTable(text);
  // A message round a link has commas too, but no column of numbers.
  const hasNumbers = table?.rows.some(({ cells }) => cells.length > 1 && cells.some(looksNumeric));
  if (!hasNumbers && isLink(text)) return { kind: 'link', text };
  if (table && (hasNumbers || table.header.length > 2)) return { kind: 'table', title, tables: [table] };
  throw new InputError(`this file is not of a kind that can be opened; open ${KINDS}`);
}

const SNIFFED_BYTES = 4096;

/** Goes by the content, because a journal is often named `.db`. */
export function storageKind(file: Bytes): 'sqlite' | 'journal' | undefined {
  const start = file.read(0, SNIFFED_BYTES);
  if (isSqlite(start)) return 'sqlite';
  return isJournal(new TextDecoder().decode(start)) ? 'journal' : undefined;
}
