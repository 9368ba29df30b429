import initSqlJs from 'sql.js';
import { studyFromTables } from '../../src/cli/table-flags.ts';
import { inMemory } from '../../src/formats/bytes.ts';
import { openFile } from '../../src/formats/open.ts';
import { importStudy } from '../../src/formats/optuna/import-study.ts';

// A trial for these builders is `{ params: { x: [storedValue, distribution] }, value, state }`.

const distribution = (name, attributes) => JSON.stringify({ name: `${name}Distribution`, attributes });
export const floats = (low, high, more = {}) =>
  distribution('Float', { low, high, log: false, step: null, ...more });
export const ints = (low, high, more = {}) =>
  distribution('Int', { low, high, log: false, step: 1, ...more });
export const choices = (...choices) => distribution('Categorical', { choices });

const STATES = ['RUNNING', 'COMPLETE', 'PRUNED', 'FAIL', 'WAITING'];

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Spread evenly over 0 to 1, in no order. */
export const scattered = (index, stride = 0.618034) => ((index + 1) * stride) % 1;

export const asJournal = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function journalRecords(trials, name = 'study') {
  const at = (second) => new Date(second * 1000).toISOString().replace('Z', '+00:00');
  return [
    { op_code: 0, study_name: name, directions: [1] },
    ...trials.flatMap(({ params, value = 0, state = 'COMPLETE', start, end }, trial_id) => [
      { op_code: 4, study_id: 0, datetime_start: at(start ?? trial_id) },
      ...Object.entries(params).map(([param_name, [param_value_internal, distribution]]) => ({
        op_code: 5,
        trial_id,
        param_name,
        param_value_internal,
        distribution,
      })),
      {
        op_code: 6,
        trial_id,
        state: STATES.indexOf(state),
        values: state === 'COMPLETE' ? [value] : null,
        datetime_complete: at(end ?? trial_id),
      },
    ]),
  ];
}

export const journalOf = (trials, name) => asJournal(journalRecords(trials, name));

/** A database with the columns of schema 2.6 that are read. `sql` runs last. */
export async function databaseOf(studies, sql = '') {
  const database = new (await initSqlJs()).Database();
  database.run(`
    CREATE TABLE version_info (library_version); INSERT INTO version_info VALUES ('5.0.0');
    CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('v2.6.0.a');
    CREATE TABLE studies (study_id, study_name);
    CREATE TABLE study_system_attributes (study_id, key, value_json);
    CREATE TABLE study_user_attributes (study_id, key, value_json);
    CREATE TABLE study_directions (study_id, objective, direction);
    CREATE TABLE trials (trial_id, number, study_id, state, datetime_start, datetime_complete);
    CREATE TABLE trial_params (trial_id, param_name, param_value, distribution_json, param_id INTEGER PRIMARY KEY);
    CREATE TABLE trial_values (trial_id, objective, value);
    CREATE TABLE trial_intermediate_values (trial_id, step, intermediate_value);
    CREATE TABLE trial_system_attributes (trial_id, key, value_json, trial_system_attribute_id);
    CREATE TABLE trial_user_attributes (trial_id, key, value_json, trial_user_attribute_id);`);
  const insert = (table, ...row) => database.run(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`, row);
  let id = 0;
  for (const [study, [name, trials]] of Object.entries(studies).entries()) {
    insert('studies', study, name);
    insert('study_directions', study, 0, 'MINIMIZE');
    for (const [number, { params, value = 0, state = 'COMPLETE' }] of trials.entries()) {
      insert('trials', ++id, number, study, state, '2024-01-01 10:00:00', '2024-01-01 10:00:00');
      for (const [parameter, stored] of Object.entries(params))
        insert('trial_params', id, parameter, ...stored, null);
      if (state === 'COMPLETE') insert('trial_values', id, 0, value);
    }
  }
  database.run(sql || 'SELECT 1');
  return database.export();
}

export const open = (content, wal) =>
  openFile({
    name: 'study.db',
    file: inMemory(typeof content === 'string' ? new TextEncoder().encode(content) : content),
    wal,
  });

/** The file's first study, or a table as the command reads it with these flags. */
export async function imported(content, flags = { direction: 'minimize' }) {
  const opened = await open(content);
  const { experiment, notes } = importStudy(
    opened.kind === 'table'
      ? studyFromTables(opened.tables, opened.title, flags).study
      : await opened.studies[0].read(),
  );
  return { ...experiment, notes: notes.join('\n') };
}
