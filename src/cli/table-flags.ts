import { InputError } from '../core/errors.ts';
import { choiceTexts, counted, listed, shellWord, shortened } from '../core/format.ts';
import { mapValues } from '../core/records.ts';
import {
  isGuessed,
  type NumericParameter,
  type Parameter,
  type Space,
  type Value,
} from '../core/space/parameter.ts';
import { numbersIn } from '../core/space/value.ts';
import type { Direction } from '../core/study/trial.ts';
import type { StoredStudy } from '../formats/optuna/stored-study.ts';
import { listedNames, quoted } from '../formats/optuna/wording.ts';
import type { Table } from '../formats/table/cells.ts';
import {
  type Column,
  having,
  likelySheets,
  type Mapping,
  mapColumns,
  possibleResults,
  withRoles,
} from '../formats/table/columns.ts';
import { declareTable, proposeSpace } from '../formats/table/declare.ts';
import { settledDirections } from '../formats/table/direction.ts';
import { proposeAs, proposeRange } from '../formats/table/propose-range.ts';
import { readStudy, type TableStudy } from '../formats/table/read-study.ts';

export interface TableFlags {
  sheet?: string;
  value?: string;
  params?: string;
  direction?: string;
  range?: string[];
  scale?: string[];
  type?: string[];
}

interface Given {
  range?: string;
  scale?: string;
  type?: string;
}

function oneOf<T extends string>(flag: string, text: string, allowed: readonly T[]): T {
  const found = allowed.find((word) => word === text.trim().toLowerCase().replace(/ise$/, 'ize'));
  if (!found) throw new InputError(`${flag} takes ${allowed.join(' or ')}, not ${quoted(text)}`);
  return found;
}

/** Splits at the last "=", because a name may hold one. */
export function splitSetting(flag: string, text: string): [name: string, setting: string] {
  const at = text.lastIndexOf('=');
  if (at < 0) throw new InputError(`${flag} ${text} has no "="; write ${flag} NAME=…`);
  return [text.slice(0, at), text.slice(at + 1)];
}

function givenByName(flags: TableFlags, { observed }: TableStudy): Map<string, Given> {
  const given = new Map<string, Given>();
  for (const key of ['range', 'scale', 'type'] as const) {
    for (const [name, setting] of (flags[key] ?? []).map((text) => splitSetting(`--${key}`, text))) {
      if (!observed.has(name)) {
        throw new InputError(
          `--${key}: there is no parameter ${quoted(name)}; the table needs ranges for ${listedNames(observed.keys(), 200)}`,
        );
      }
      given.set(name, { ...given.get(name), [key]: setting });
    }
  }
  return given;
}

function withBounds({ type, log }: NumericParameter, text: string): NumericParameter {
  const numbers = text.split(':').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  if (numbers.length < 2 || numbers.length > 3 || numbers.some(Number.isNaN)) {
    throw new InputError(`--range takes NAME=LOW:HIGH or NAME=LOW:HIGH:STEP, not ${quoted(text)}`);
  }
  const [low, high] = numbers;
  const step = numbers.at(2);
  return {
    type: numbers.every(Number.isInteger) ? type : 'float',
    low,
    high,
    ...(step === undefined ? log && low > 0 && { log } : { step }),
  };
}

function declared(name: string, proposal: Parameter, values: Value[], given: Given): Parameter {
  const type =
    given.type === undefined ? undefined : oneOf('--type', given.type, ['float', 'int', 'categorical']);
  if (given.range === undefined && given.scale === undefined && (type ?? 'categorical') === 'categorical') {
    return type ? proposeAs(type, values) : proposal;
  }
  const numbers = numbersIn(values);
  if (type === 'categorical' || !numbers) {
    throw new InputError(
      `${quoted(name)} is a list of choices, so it cannot have a range, a scale or a numeric type`,
    );
  }
  const typed = type ? proposeAs(type, values) : proposal;
  const start = typed.type === 'categorical' ? proposeRange(numbers) : typed;
  const range = {
    ...(given.range === undefined ? start : withBounds(start, given.range)),
    ...(type && { type }),
  };
  if (given.scale === undefined) return range;
  const { log: _proposed, step, ...bounds } = range;
  const log = oneOf('--scale', given.scale, ['log', 'linear']) === 'log';
  return {
    ...bounds,
    ...(log && { log }),
    ...(step !== undefined && !(log && given.range === undefined) && { step }),
  };
}

function sheetFrom(name: string | undefined, tables: readonly Table[]): Table {
  const found = name === undefined ? likelySheets(tables) : tables.filter(({ sheet }) => sheet === name);
  if (found.length === 1) return found[0];
  if (tables[0].sheet === undefined) throw new InputError('--sheet is for an xlsx workbook; remove the flag');
  const cause =
    name === undefined ? 'several sheets could hold the trials' : `no table is on a sheet ${quoted(name)}`;
  const list = tables.map(({ sheet, rows }) => `\n  ${sheet} (${counted(rows.length, 'row')})`);
  throw new InputError(`${cause}; pick one with --sheet NAME:${list.join('')}`);
}

/** A column goes by its header, or by its name without the tool's prefix. */
function columnNamed(wanted: string, { columns }: Mapping): Column | undefined {
  return (
    columns.find(({ header }) => header === wanted) ??
    columns.find(({ name, role }) => name === wanted && role !== 'range') ??
    columns.find(({ header, name }) =>
      [header, name].some((each) => each.toLowerCase() === wanted.toLowerCase()),
    )
  );
}

/** The shorter of the two, if a flag can name the column by it. */
const labelOf = (column: Column, mapping: Mapping): string =>
  columnNamed(column.name, mapping)?.index === column.index && !/^\d+$/.test(column.name)
    ? column.name
    : column.header;

const labels = (columns: readonly Column[], mapping: Mapping): string =>
  listedNames(
    columns.map((column) => shortened(labelOf(column, mapping), 60)),
    10,
  );

/** A name may itself hold commas. */
function columnsNamed(flag: string, text: string, mapping: Mapping): Column[] {
  const pieces = text.split(',');
  for (let end = pieces.length; end > 0; end--) {
    const wanted = pieces.slice(0, end).join(',').trim();
    const column = wanted && columnNamed(wanted, mapping);
    if (!column) continue;
    return [column, ...(end < pieces.length ? columnsNamed(flag, pieces.slice(end).join(','), mapping) : [])];
  }
  throw new InputError(
    `${flag}: there is no column ${quoted(pieces[0].trim())}; the table has ${labels(mapping.columns, mapping)}`,
  );
}

/** Columns that lose their role to a flag are kept as attributes. */
function mappingFrom(flags: TableFlags, table: Table): Mapping {
  const guess = mapColumns(table);
  const [values, params] = (['value', 'params'] as const).map((key) => {
    const text = flags[key];
    return text === undefined ? undefined : columnsNamed(`--${key}`, text, guess);
  });
  const both = values?.find((column) => params?.includes(column));
  if (both)
    throw new InputError(`${quoted(both.header)} is in both --value and --params; take it out of one`);
  const mapping = withRoles(guess, (column) => {
    if (values?.includes(column)) return 'value';
    if (params?.includes(column)) return 'param';
    return (values && column.role === 'value') || (params && column.role === 'param') ? 'attr' : column.role;
  });
  // The results come in the order of the flag, which is that of --direction.
  const place = ({ index }: Column): number => values?.findIndex((column) => column.index === index) ?? -1;
  return { ...mapping, columns: mapping.columns.toSorted((a, b) => place(a) - place(b)) };
}

function resultQuestion(mapping: Mapping): string {
  const offered = possibleResults(mapping);
  if (offered.length === 0)
    return 'no column of this table holds numbers, so it has no results; open a table with a row for each trial';
  return `the table does not say which column is the result; name it with --value COLUMN. It could be: ${labels(offered, mapping)}. If it is data to train on, give --target COLUMN instead`;
}

/** A longer line would bury the question. */
const LONGEST_LINE = 400;

function paramsQuestion(mapping: Mapping, open: Column[]): string {
  const params = having(mapping, 'param');
  const line = (condition: string, columns: Column[]): string => {
    const names = shellWord(columns.map((column) => labelOf(column, mapping)).join(','));
    return columns.length > 0 && names.length <= LONGEST_LINE ? `\n${condition}:\n  --params ${names}` : '';
  };
  const [none, all] = open.length === 1 ? ['it is not', 'it is'] : ['none is', 'all are'];
  const lines =
    line(`If ${none}`, params) +
    line(
      `If ${all}`,
      mapping.columns.filter((one) => params.includes(one) || open.includes(one)),
    );
  if (mapping.isLog)
    return 'this looks like the log of one run, with a row for each step; open a table of several trials, or name its parameters with --params COLUMN,COLUMN';
  if (open.length === 0)
    return `no column looks like a parameter that was tuned; name them with --params COLUMN,COLUMN. The table has ${labels(mapping.columns, mapping)}`;
  const question = `the table does not show whether ${labels(open, mapping)} ${open.length === 1 ? 'is a parameter' : 'are parameters'}, set before each run`;
  return `${question}; name all the parameters${lines ? `.${lines}` : ' with --params COLUMN,COLUMN'}`;
}

function directionQuestion(read: TableStudy): string | undefined {
  const settled = settledDirections(read);
  const open = read.objectives.filter((_, at) => !settled[at]);
  const fix =
    settled.length === 1
      ? '--direction minimize or --direction maximize'
      : `--direction with minimize or maximize for each of ${labels(read.objectives, read.mapping)}, and commas between`;
  if (open.length === 0) return undefined;
  return `the table does not say whether lower or higher is better for ${labels(open, read.mapping)}; give ${fix}`;
}

/** Asks all that can be asked at once, so that one more try is enough. */
function readOrAsk(mapping: Mapping, title: string, flags: TableFlags): TableStudy {
  const [hasResult, hasParams] = (['value', 'param'] as const).map(
    (role) => having(mapping, role).length > 0,
  );
  const open =
    flags.params === undefined ? mapping.columns.filter(({ open, role }) => open && role !== 'value') : [];
  const read =
    (hasResult && hasParams) || mapping.table.rows.length === 0 ? readStudy(mapping, title) : undefined;
  // With no metric at all, the result is still among the open columns.
  const asksParams =
    (open.length > 0 || !hasParams) && (hasResult || mapping.columns.some(({ metric }) => metric));
  const questions = [
    !hasResult && !(asksParams && mapping.isLog) && resultQuestion(mapping),
    read && flags.direction === undefined && directionQuestion(read),
    asksParams && paramsQuestion(mapping, open),
  ].filter(Boolean);
  if (read && questions.length === 0) return read;
  const { sheet } = mapping.table;
  throw new InputError(
    (sheet === undefined ? '' : `on the sheet ${quoted(sheet)}, `) + questions.join('.\nAlso, '),
  );
}

const directionsFrom = (flag: string | undefined, read: TableStudy): Direction[] =>
  flag?.split(',').map((word) => oneOf<Direction>('--direction', word, ['minimize', 'maximize'])) ??
  settledDirections(read).flatMap((settled) => settled?.direction ?? []);

function describe(parameter: Parameter): string {
  if (parameter.type === 'categorical') {
    const texts = choiceTexts(parameter.choices);
    return `one of ${listed(texts.map((text) => (text.includes(',') ? quoted(text) : text)))}`;
  }
  const { type, low, high, step, log } = parameter;
  return `${type} from ${low} to ${high}${step ? ` by ${step}` : ''}, ${log ? 'log' : 'linear'}`;
}

function describeSpace(space: Space): string[] {
  const lines = Object.entries(space).map(
    ([name, parameter]) => `\n  ${name}: ${describe(parameter)}${isGuessed(parameter) ? ' (guessed)' : ''}`,
  );
  return lines.length > 0
    ? [`The parameters are these; --params, --range, --scale and --type change them.${lines.join('')}`]
    : [];
}

/** The study in a file of tables, and what to tell about its ranges. What neither the file nor a flag settles is refused. */
export function studyFromTables(
  tables: readonly Table[],
  title: string,
  flags: TableFlags,
): { study: StoredStudy; remarks: string[] } {
  const table = sheetFrom(flags.sheet, tables);
  const read = readOrAsk(mappingFrom(flags, table), title, flags);
  const given = givenByName(flags, read);
  const space = mapValues(proposeSpace(read), (parameter, name) =>
    declared(name, parameter, read.observed.get(name) ?? [], given.get(name) ?? {}),
  );
  const others = tables.flatMap((other) => (other === table ? [] : (other.sheet ?? [])));
  return {
    study: declareTable(read, { directions: directionsFrom(flags.direction, read), space }),
    remarks: [
      ...describeSpace(space),
      ...(others.length > 0 ? [`--sheet opens another sheet: ${listedNames(others)}.`] : []),
    ],
  };
}
