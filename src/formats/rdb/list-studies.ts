import { InputError } from '../../core/errors.ts';
import { parsePythonJson } from '../optuna/python-json.ts';
import { COPIED_FROM, type OnProgress, type StudyEntry } from '../optuna/stored-study.ts';
import { type Schema, StudyReader } from './read-study.ts';
import type { Sql } from './sql.ts';

const NEEDED = ['studies', 'trials', 'version_info'];
const TABLES = [...NEEDED, 'alembic_version', 'trial_values', 'trial_intermediate_values'];

export class NotOptuna extends InputError {}

/** Refuses other databases and old schemas. */
async function schemaOf(sql: Sql): Promise<Schema> {
  const [found] = await sql.ask([sql.columnsOf(TABLES.map((table) => `'${table}'`).join())]);
  const tables = new Set(found.map(([table]) => table));
  const columns = new Set(found.map(([, column]) => String(column)));
  if (!NEEDED.every((table) => tables.has(table))) {
    throw new NotOptuna(
      "this database has none of Optuna's tables. Open the one that the study's storage URL names",
    );
  }
  // The first releases and Rustuna record no schema version.
  const answers = await sql.ask([
    'SELECT library_version FROM version_info',
    ...(tables.has('alembic_version') ? ['SELECT version_num FROM alembic_version'] : []),
  ]);
  const [library, recorded] = answers.map((rows) => rows.at(0)?.[0]);
  const schema = recorded ?? `v${library}`;
  if (library === undefined)
    throw new NotOptuna('Optuna has not finished setting up this database; try again');
  if (String(schema).localeCompare('v2.6', 'en', { numeric: true }) < 0) {
    throw new InputError(
      `this database has Optuna's schema ${schema}, and 2.6 or later is needed. Make a copy, then run: optuna storage upgrade --storage sqlite:///COPY.db`,
    );
  }
  return { columns, library: Number.parseInt(String(library), 10), rustuna: recorded === undefined };
}

export async function listStudies(sql: Sql, onProgress?: OnProgress): Promise<StudyEntry[]> {
  const schema = await schemaOf(sql);
  const [studies, origins] = await sql.ask([
    'SELECT study_id, study_name, (SELECT count(*) FROM trials t WHERE t.study_id = s.study_id) FROM studies s ORDER BY study_id',
    `SELECT study_id, value_json FROM study_user_attributes a WHERE a.key = '${COPIED_FROM}'`,
  ]);
  const originOf = new Map(origins.map(([id, json]) => [id, String(parsePythonJson(String(json)))]));
  return studies.map(([id, name, trials]) => {
    const reader = new StudyReader(sql, schema, Number(id), String(name));
    return {
      name: String(name),
      trials: Number(trials),
      copiedFrom: originOf.get(id),
      read: () => reader.read(onProgress),
    };
  });
}
