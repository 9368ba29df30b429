import { InputError } from '../../core/errors.ts';
import { counted, formatNumber } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import { numbersIn } from '../../core/space/value.ts';
import { cellOf, type Table } from './cells.ts';
import { having, likelySheets, type Mapping, mapColumns, possibleResults, withRoles } from './columns.ts';
import { type KnownDirection, settledDirections } from './direction.ts';
import type { Role } from './layouts.ts';
import { proposeAs, proposeParameter } from './propose-range.ts';
import { readStudy, type TableStudy } from './read-study.ts';

export interface ParameterPreview {
  name: string;
  /** What the column holds, in words. */
  seen: string;
  /** A proposal for each type that its values allow. */
  alternatives: Parameter[];
  proposal: Parameter;
}

/** What the user can change about how a file is read. */
export interface TableChoice {
  /** The index of a sheet. */
  sheet?: number;
  /** One for each column. */
  roles?: Role[];
}

/** What a form needs in order to ask about a table, without the trials themselves. */
export interface TablePreview {
  sheets: string[];
  sheet: number;
  layout: string;
  rows: number;
  columns: { header: string; role: Role; proposed: Role; open: boolean; cells: string[] }[];
  isLog: boolean;
  /** The indices of the columns to offer while there is no result. */
  possibleResults: number[];
  objectives: { header: string; settled?: KnownDirection }[];
  parameters: ParameterPreview[];
  /** Why the table cannot be read with these roles. */
  problem?: string;
}

const ROWS_SHOWN = 3;

function parameterPreview(name: string, values: Value[]): ParameterPreview {
  const proposal = proposeParameter(values);
  const trials = counted(values.length, 'trial');
  const numbers = numbersIn(values);
  if (!numbers)
    return { name, proposal, seen: `in ${trials}`, alternatives: [proposeAs('categorical', values)] };
  const types: Parameter['type'][] = ['float'];
  if (numbers.every(Number.isSafeInteger)) types.push('int');
  if (new Set(values).size <= LIMITS.choices) types.push('categorical');
  const [least, most] = [Math.min, Math.max].map((pick) =>
    formatNumber(numbers.reduce((a, b) => pick(a, b))),
  );
  return {
    name,
    proposal,
    seen: `${least} to ${most} in ${trials}`,
    alternatives: types.map((type) => proposeAs(type, values)),
  };
}

const firstSheet = (tables: readonly Table[]): number => tables.indexOf(likelySheets(tables)[0]);

function chosenMapping(table: Table, roles?: Role[]): Mapping {
  return roles ? withRoles(mapColumns(table), ({ index }) => roles[index]) : mapColumns(table);
}

export function chosenStudy(
  tables: readonly Table[],
  { sheet = firstSheet(tables), roles }: TableChoice,
  name: string,
): TableStudy {
  return readStudy(chosenMapping(tables[sheet], roles), name);
}

function studyPreview(mapping: Mapping): Pick<TablePreview, 'objectives' | 'parameters' | 'problem'> {
  const nothing = { objectives: [], parameters: [] };
  if (having(mapping, 'value').length === 0) return nothing;
  if (having(mapping, 'param').length === 0)
    return { ...nothing, problem: 'no column is a parameter; give at least one that role' };
  try {
    const read = readStudy(mapping, '');
    const settled = settledDirections(read);
    return {
      objectives: read.objectives.map(({ header }, at) => ({ header, settled: settled[at] })),
      parameters: [...read.observed].map(([name, values]) => parameterPreview(name, values)),
    };
  } catch (error) {
    if (error instanceof InputError) return { ...nothing, problem: error.message };
    throw error;
  }
}

export function previewTable(
  tables: readonly Table[],
  { sheet = firstSheet(tables), roles }: TableChoice,
): TablePreview {
  const mapping = chosenMapping(tables[sheet], roles);
  const { rows } = mapping.table;
  return {
    sheets: tables.map(({ sheet, rows }) => `${sheet} (${counted(rows.length, 'row')})`),
    sheet,
    layout: mapping.layout.title,
    rows: rows.length,
    columns: mapColumns(tables[sheet])
      .columns.toSorted((a, b) => a.index - b.index)
      .map(({ header, name, role, open, index }) => ({
        header: header || name,
        role: roles?.[index] ?? role,
        proposed: role,
        open,
        cells: rows.slice(0, ROWS_SHOWN).map((row) => cellOf(row, index)),
      })),
    isLog: mapping.isLog,
    possibleResults: possibleResults(mapping).map(({ index }) => index),
    ...studyPreview(mapping),
  };
}
