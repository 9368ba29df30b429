import { InputError, messageOf } from '../../core/errors.ts';
import { readDate } from '../dates.ts';
import { breaksConstraint } from '../optuna/constraints.ts';
import { withParentsRead } from '../optuna/copied-trials.ts';
import { beforeStorage, Distributions, WRITTEN_CHOICES } from '../optuna/distribution.ts';
import { parsePythonJson, withLongIntegersQuoted } from '../optuna/python-json.ts';
import { CUT_BOUNDS, METRIC_NAMES, setStudyAttribute, setUserAttribute } from '../optuna/records.ts';
import { CHOICE_LABELS } from '../optuna/rustuna.ts';
import {
  COPIED_FROM,
  emptyStudy,
  emptyTrial,
  isFinished,
  isUsedAttribute,
  MOVE_RECORD,
  type OnProgress,
  OPTUNA_STATES,
  Replaced,
  STATES,
  STEPS_RECORD,
  type StoredStudy,
  type StoredTrial,
  type StudyEntry,
} from '../optuna/stored-study.ts';

export type Row = unknown[];

/** All that the reader needs of SQLite, PostgreSQL or MySQL. Times come as text. */
export interface Sql {
  /** The rows of each query, all from one moment of the database. */
  ask(queries: string[]): Promise<Row[][]>;
  /** The query for the table and the name of every column of these tables, which come as a list in SQL. */
  columnsOf(tables: string): string;
  /** How many trials to ask for at once. */
  batch: number;
}

interface Schema {
  columns: ReadonlySet<string>;
  /** The major version of the Optuna that made the database. */
  library: number;
  rustuna: boolean;
}

const NON_FINITE = new Map<unknown, number>([
  ['INF_POS', Infinity],
  ['INF_NEG', -Infinity],
  ['NAN', Number.NaN],
]);

/** Before Optuna had a column for the type, it stored an infinity as the largest 32-bit float. */
const OLD_INFINITY = 3.4028234663852886e38;

function measure(value: unknown, type: unknown): number {
  if (typeof value !== 'number') return NON_FINITE.get(type) ?? Number.NaN;
  return type === null && Math.abs(value) === OLD_INFINITY ? value * Infinity : value;
}

const spelt = (trial: StoredTrial | undefined): string =>
  JSON.stringify(trial, (_key, item) => (item instanceof Map ? [...item] : item));

/** One of the tables that hold the parts of trials. Each row begins with the trial's id. */
type TrialPartQuery = [
  table: string,
  columns: string,
  order: string,
  take: (trial: StoredTrial, row: Row) => void,
];

/**
 * Reads a study from any of Optuna's databases, and afterwards only its new and unfinished trials: Optuna never
 * changes a finished one. Only numbers are ever put into a query.
 */
class StudyReader {
  private study: StoredStudy;
  private readonly distributions: Distributions;
  private readonly ids: number[] = [];

  constructor(
    private readonly sql: Sql,
    private readonly schema: Schema,
    private readonly id: number,
    name: string,
  ) {
    const { library, rustuna } = schema;
    // Only the first study was begun together with the database.
    this.study = { ...emptyStudy(name, []), version: library, mayBeNewer: id > 1, rustuna };
    this.distributions = new Distributions(this.study.notes, beforeStorage(this.study));
  }

  async read(onProgress?: OnProgress): Promise<StoredStudy> {
    const { study, ids } = this;
    const where = `WHERE study_id = ${this.id}`;
    const [named, [[count]], added, directions, attributes] = await this.sql.ask([
      `SELECT study_name FROM studies ${where}`,
      `SELECT count(*) FROM trials ${where}`,
      `SELECT trial_id FROM trials ${where} AND trial_id > ${ids.at(-1) ?? -1} ORDER BY trial_id`,
      `SELECT direction FROM study_directions ${where} ORDER BY objective`,
      `SELECT a.key, value_json FROM study_system_attributes a ${where} AND (a.key IN ('${METRIC_NAMES}', '${CUT_BOUNDS}', '${STEPS_RECORD}') OR a.key LIKE '${CHOICE_LABELS}%' OR a.key LIKE '${WRITTEN_CHOICES}%' OR a.key LIKE '${MOVE_RECORD}%')`,
    ]);
    if (named.at(0)?.[0] !== study.name || Number(count) !== ids.length + added.length) throw new Replaced();
    const names = String(study.names);
    study.directions = directions.map(([direction]) => (direction === 'MAXIMIZE' ? 'maximize' : 'minimize'));
    for (const [key, json] of attributes)
      setStudyAttribute(study, String(key), parsePythonJson(String(json)));
    for (const [id] of added) ids.push(Number(id));
    if ((await this.update(onProgress)) || names !== String(study.names)) this.study = { ...study };
    return this.study;
  }

  /** Says whether any trial has changed. */
  private async update(onProgress?: OnProgress): Promise<boolean> {
    const { trials } = this.study;
    // Reading one finished trial again tells this study from another that has taken its place.
    const witness = trials.findLastIndex(isFinished);
    const wanted = [...this.ids.keys()].filter(
      (index) => index >= trials.length || index === witness || !isFinished(trials[index]),
    );
    let changed = false;
    for (let from = 0; from < wanted.length; from += this.sql.batch) {
      const indices = wanted.slice(from, from + this.sql.batch);
      const read = await this.readTrials(indices);
      for (const index of indices) {
        const trial = read.get(this.ids[index]);
        if (index < trials.length && spelt(trial) === spelt(trials[index])) continue;
        if (!trial || index === witness) throw new Replaced();
        trials[index] = trial;
        changed = true;
      }
      onProgress?.((from + indices.length) / wanted.length);
    }
    return changed;
  }

  private async readTrials(indices: number[]): Promise<Map<number, StoredTrial>> {
    const where = `WHERE trial_id IN (${indices.map((index) => this.ids[index]).join()})`;
    const parts = this.parts();
    const [heads, ...answers] = await this.sql.ask([
      `SELECT trial_id, number, state, datetime_start, datetime_complete FROM trials ${where} ORDER BY trial_id`,
      ...parts.map(
        ([table, columns, order]) => `SELECT trial_id, ${columns} FROM ${table} a ${where} ORDER BY ${order}`,
      ),
    ]);
    try {
      const trials = new Map(heads.map((row, at) => [Number(row[0]), this.trialOf(row, indices[at])]));
      for (const [at, [, , , take]] of parts.entries()) {
        for (const row of answers[at]) {
          const trial = trials.get(Number(row[0]));
          if (trial) take(trial, row);
        }
      }
      return trials;
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `this database is damaged (${messageOf(error)}); check that Optuna can load the study`,
      );
    }
  }

  private trialOf([, number, stateName, start, end]: Row, index: number): StoredTrial {
    const state = STATES.find((known) => OPTUNA_STATES[known] === stateName);
    if (!state) throw new Error(`a trial has the state ${stateName}`);
    // Optuna 5 stores UTC, and earlier versions the worker's local time.
    const zoned = this.schema.library >= 5;
    const times = { start: readDate(start)?.time, end: readDate(end)?.time, zoned };
    return { ...emptyTrial(Number(number ?? index), state), ...times };
  }

  private parts(): TrialPartQuery[] {
    const { distributions, study, schema } = this;
    const typed = (column: string): string =>
      `${column}, ${schema.columns.has(`${column}_type`) ? `${column}_type` : 'NULL'}`;
    return [
      [
        'trial_params',
        'param_name, param_value, distribution_json',
        'param_id',
        (trial, [, name, value, json]) => {
          const distribution = distributions.read(String(name), String(json));
          distributions.setParameter(trial, String(name), Number(value ?? Number.NaN), distribution);
        },
      ],
      [
        'trial_values',
        `objective, ${typed('value')}`,
        'objective',
        (trial, [, objective, value, type]) => {
          trial.values ??= [];
          trial.values[Number(objective)] = measure(value, type);
        },
      ],
      [
        'trial_intermediate_values',
        `step, ${typed('intermediate_value')}`,
        'trial_id, step',
        (trial, [, step, value, type]) => trial.reports.set(Number(step), measure(value, type)),
      ],
      [
        'trial_system_attributes',
        'a.key, value_json',
        'trial_system_attribute_id',
        (trial, [, key, json]) => {
          study.systemKeys.add(String(key));
          if (isUsedAttribute(String(key))) trial.attributes.set(String(key), parsePythonJson(String(json)));
        },
      ],
      [
        'trial_user_attributes',
        'a.key, value_json',
        'trial_user_attribute_id',
        (trial, [, key, json]) =>
          setUserAttribute(trial, String(key), parsePythonJson(withLongIntegersQuoted(String(json)))),
      ],
    ];
  }
}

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
      "this database has none of Optuna's tables. Open the one that the study's storage URL names. If it is MLflow's, save mlflow.search_runs() as CSV, and open that",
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

/** By study, the best value of each objective among the complete trials that meet their constraints. */
async function bestValues(sql: Sql): Promise<Map<unknown, number[]>> {
  const [constraints] = await sql.ask([
    "SELECT trial_id, a.key, value_json FROM trial_system_attributes a WHERE a.key LIKE 'constraints%'",
  ]);
  const infeasible = constraints
    .filter(([, key, json]) =>
      breaksConstraint({ attributes: new Map([[String(key), parsePythonJson(String(json))]]) }),
    )
    .map(([id]) => Number(id));
  const [rows] = await sql.ask([
    `SELECT t.study_id, v.objective, d.direction, min(v.value), max(v.value) FROM trials t
     JOIN trial_values v ON v.trial_id = t.trial_id
     JOIN study_directions d ON d.study_id = t.study_id AND d.objective = v.objective
     WHERE t.state = 'COMPLETE' AND abs(v.value) <> ${OLD_INFINITY} AND t.trial_id NOT IN (${[-1, ...infeasible].join()})
     GROUP BY t.study_id, v.objective, d.direction ORDER BY v.objective`,
  ]);
  const bests = new Map<unknown, number[]>();
  for (const [id, , direction, least, most] of rows)
    bests.set(id, [...(bests.get(id) ?? []), Number(direction === 'MAXIMIZE' ? most : least)]);
  return bests;
}

export async function listStudies(sql: Sql, onProgress?: OnProgress): Promise<StudyEntry[]> {
  const schema = await schemaOf(sql);
  const [studies, origins] = await sql.ask([
    'SELECT study_id, study_name, (SELECT count(*) FROM trials t WHERE t.study_id = s.study_id) FROM studies s ORDER BY study_id',
    `SELECT study_id, value_json FROM study_user_attributes a WHERE a.key = '${COPIED_FROM}'`,
  ]);
  const originOf = new Map(origins.map(([id, json]) => [id, String(parsePythonJson(String(json)))]));
  let bests: ReturnType<typeof bestValues> | undefined;
  const entries = studies.map(([id, name, trials]): StudyEntry => {
    const reader = new StudyReader(sql, schema, Number(id), String(name));
    return {
      name: String(name),
      trials: Number(trials),
      copiedFrom: originOf.get(id),
      read: () => reader.read(onProgress),
      async readBest() {
        bests ??= bestValues(sql);
        return (await bests).get(id) ?? [];
      },
    };
  });
  return withParentsRead(entries);
}
