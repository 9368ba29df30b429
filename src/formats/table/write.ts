import Papa from 'papaparse';
import { exactText, formatValue } from '../../core/format.ts';
import { own, perObject } from '../../core/records.ts';
import type { Value } from '../../core/space/parameter.ts';
import { isText } from '../../core/space/value.ts';
import { withFloats } from '../../core/study/floats.ts';
import { attributeNames, type Json, startOf, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { readDate } from '../dates.ts';
import { OPTUNA_STATES } from '../optuna/stored-study.ts';
import { printedValue } from '../printed-values.ts';
import { isMissing, looksNumeric } from './numbers.ts';

/** Text that a spreadsheet would run. Papa's own pattern misses a formula that has a second line. */
const FORMULA = /^(?!-(?:inf|\d+\.0)$)(?:[\t\r]|\s*[=+\-@])/;

type Cell = string | number | undefined;

/** Spelled as pandas does. Numbers stay numbers, so that a minus sign is not taken for a formula. */
function cell(value: Value | undefined): Cell {
  if (value === undefined || Number.isNaN(value)) return undefined;
  if (typeof value !== 'number') return formatValue(value);
  if (Number.isFinite(value)) return value;
  return value > 0 ? 'inf' : '-inf';
}

const couldBeMisread = (text: string): boolean =>
  printedValue(text) !== undefined || looksNumeric(text) || isMissing(text) || text !== text.trim();

/** Text that would be read back as another value is put in quotes. */
function parameterCell(value: Value | undefined): Cell {
  if (typeof value !== 'string') return cell(value);
  const isPlain = isText(value) && (FORMULA.test(value) || !couldBeMisread(value));
  return isPlain ? value : exactText(value);
}

const pythonList = (values: number[]): string =>
  `[${values.map((value) => cell(value) ?? 'nan').join(', ')}]`;

const attributeCell = (value: Json | undefined): Cell =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : cell(value);

/** As pandas spells a duration. */
function timedelta(seconds: number): string {
  const micros = Math.round(seconds * 1e6);
  const clock = new Date(Math.floor(micros / 1e6) * 1000).toISOString().slice(11, 19);
  return `${Math.floor(micros / 86_400e6)} days ${clock}.${String(micros % 1e6).padStart(6, '0')}`;
}

function endOf(trial: Trial): Cell {
  const end =
    new Date((startOf(trial) ?? Number.NaN) + (trial.seconds ?? Number.NaN) * 1000).toJSON() ?? undefined;
  return readDate(trial.started)?.zoned ? end : end?.slice(0, -1);
}

/** The trials in the layout of Optuna's `trials_dataframe().to_csv(index=False)`. */
export function trialsToCsv({ trials, directions, steps, names: objectives }: Experiment): string {
  const attrs = attributeNames(trials);
  const names = new Set(trials.flatMap(({ params }) => Object.keys(params)));
  const paramsOf = perObject((trial: Trial) => withFloats(trial.params, steps, trial.step));
  type Column = [header: string, read: (trial: Trial) => Cell];
  const when = (wanted: boolean, ...column: Column): Column[] => (wanted ? [column] : []);
  const has = (key: keyof Trial): boolean => trials.some((trial) => trial[key]);
  const columns: Column[] = [
    ['number', (trial) => trial.number],
    ...directions.map(
      (_, at): Column => [
        directions.length > 1
          ? `values_${objectives?.[at] ?? at}`
          : ['value', ...(objectives ?? [])].join('_'),
        (trial) => cell(trial.values?.[at]),
      ],
    ),
    ...when(has('started'), 'datetime_start', (trial) => trial.started),
    ...when(has('started'), 'datetime_complete', endOf),
    ...when(
      trials.some((trial) => trial.seconds !== undefined),
      'duration',
      ({ seconds }) => (seconds === undefined ? undefined : timedelta(seconds)),
    ),
    ...[...names]
      .sort()
      .map((name): Column => [`params_${name}`, (trial) => parameterCell(own(paramsOf(trial), name))]),
    ...attrs.map(
      (name): Column => [`user_attrs_${name}`, (trial) => attributeCell(own(trial.attrs ?? {}, name))],
    ),
    ...when(
      has('error'),
      attrs.includes('error') ? 'system_attrs_fail_reason' : 'user_attrs_error',
      (trial) => trial.error,
    ),
    ...when(
      steps.length > 1,
      attrs.includes('step') ? 'system_attrs_step' : 'user_attrs_step',
      (trial) => trial.step,
    ),
    ...when(
      has('constraints'),
      'system_attrs_constraints',
      (trial) => trial.constraints && pythonList(trial.constraints),
    ),
    ['state', (trial) => OPTUNA_STATES[trial.state]],
  ];
  const rows = [
    columns.map(([header]) => header),
    ...trials.map((trial) => columns.map(([, read]) => read(trial))),
  ];
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: '\n' })}\n`;
}
