import { LIMITS } from '../../core/limits.ts';
import type { Table } from './cells.ts';
import { guessMeanings, isRecord, profileOf } from './guess-meanings.ts';
import { type Layout, layoutOf, type Meaning, PREFIXES, type Role, SINGLE_ROLES } from './layouts.ts';
import {
  namesDuration,
  namesMetric,
  namesObjective,
  namesRecord,
  namesSetting,
  namesSpread,
  namesTraining,
} from './names.ts';
import { unpacked } from './unpack.ts';

export interface Column {
  index: number;
  header: string;
  /** The header without the tool's prefix. */
  name: string;
  role: Role;
  /** Whether to offer it when asking for the result. */
  metric: boolean;
}

/** A table with a role for each column. With several metrics and no way to choose, none is the `value` yet. */
export interface Mapping {
  table: Table;
  layout: Layout;
  /** The results among them are in the order of their objectives. */
  columns: Column[];
  notes: string[];
}

/** What pandas calls its index, in the file that it writes and after reading that back. */
export const isIndex = (header: string): boolean => /^(|index|unnamed: \d+(\.\d+)?)$/i.test(header);

/** Names keep their case, unless a tool's whole header was put in capitals or title case. */
function wasRecased(header: readonly string[]): boolean {
  const params = header.filter((cell) => /^(params[_ .]|param_|config\/)/i.test(cell));
  const distinct = new Set(params.map((cell) => cell.toLowerCase())).size === params.length;
  return params.length > 0 && distinct && params.every((cell) => /^\p{Lu}\p{L}+.\P{Ll}/u.test(cell));
}

/** A sieve that would let nothing through is skipped. */
const sifted = <T>(items: T[], sieves: ((item: T) => boolean)[]): T[] =>
  sieves.reduce((kept, sieve) => (kept.some(sieve) ? kept.filter(sieve) : kept), items);

function ruled(header: string, { rules }: Layout): { name: string; meaning?: Meaning } {
  for (const [pattern, meaning] of [...rules, ...PREFIXES]) {
    const match = pattern.exec(header);
    if (match) return { name: match[1] ?? header, meaning };
  }
  return { name: header };
}

/** The columns that someone added to a layout with `bareResults`, and that its rules take for results. */
function addedColumns(table: Table, meanings: (Meaning | undefined)[]): number[] {
  const bare = meanings.flatMap((meaning, index) => (meaning === 'value' ? [index] : []));
  const sieves = [
    (index: number) => meanings.indexOf('state') < index && index < meanings.indexOf('param'),
    (index: number) => profileOf(table, index).numeric,
  ];
  const results = sifted(bare, sieves);
  return bare.filter((index) => !results.includes(index));
}

/** A metric named as the objective, or the only one that is not a time, a spread or a measure of the training set. */
function soleResult(table: Table, metrics: Column[]): Column | undefined {
  const sieves = [
    // What one row alone has is the summary of a parent run.
    ({ index }: Column) => profileOf(table, index).count > 1,
    ({ name }: Column) => !namesDuration(name) && !namesSpread(name),
    ({ name }: Column) => namesMetric(name) || !(namesRecord(name) || namesSetting(name)),
    ({ name }: Column) => !namesTraining(name),
    ({ name }: Column) => namesObjective(name),
  ];
  const left = sifted(metrics, sieves);
  return left.length === 1 ? left[0] : undefined;
}

/** Of several columns for a single role, the layout's own wins, and then the first. */
function settleSingles(columns: Column[], isRuled: (column: Column) => boolean): void {
  const rank = (column: Column): number =>
    isRuled(column)
      ? 0
      : isIndex(column.header)
        ? 3
        : /total|duration|elapsed|run/i.test(column.name)
          ? 1
          : 2;
  for (const role of SINGLE_ROLES) {
    const rivals = columns.filter((column) => column.role === role).sort((a, b) => rank(a) - rank(b));
    for (const column of rivals.slice(1)) column.role = 'attr';
  }
  for (const column of columns) if (column.role === 'attr' && isIndex(column.header)) column.role = 'ignore';
}

export function mapColumns(written: Table): Mapping {
  const recased = wasRecased(written.header);
  const notes = recased ? ['The header is in capitals, so the names were put back in lower case.'] : [];
  const table = unpacked(
    recased ? { ...written, header: written.header.map((cell) => cell.toLowerCase()) } : written,
  );
  const layout = layoutOf(table.header);
  const rules = table.header.map((header) => ruled(header, layout));
  const given = rules.map(({ meaning }) => meaning);
  if (layout.bareResults) for (const index of addedColumns(table, given)) given[index] = undefined;
  const meanings = guessMeanings(table, layout, given);
  const columns = meanings.map((meaning, index): Column => {
    const header = table.header[index];
    const metric = meaning === 'value' || (meaning === 'metric' && profileOf(table, index).numeric);
    return {
      index,
      header,
      name: rules[index].name || `column ${index + 1}`,
      role: meaning === 'metric' ? 'attr' : meaning,
      metric,
    };
  });
  settleSingles(columns, ({ index }) => given[index] !== undefined);
  const params = columns.filter(({ role }) => role === 'param');
  if (layout.kind === 'tracker' || params.length > LIMITS.parameters) {
    // A tracker logs every setting, tuned or not, and with them seeds and the folder of each run.
    const untuned = params.filter(({ index, name }) => {
      const profile = profileOf(table, index);
      return profile.distinct < 2 || (isRecord(name, profile) && !/^epoch$/i.test(name));
    });
    if (untuned.length < params.length) for (const column of untuned) column.role = 'attr';
  }
  const result =
    !meanings.includes('value') &&
    soleResult(
      table,
      columns.filter(({ metric }) => metric),
    );
  if (result) result.role = 'value';
  // values_0 is the first objective, wherever a spreadsheet put it.
  const place = ({ role, name }: Column): number =>
    role === 'value' && /^\d+$/.test(name) ? Number(name) : -1;
  return { table, layout, columns: columns.toSorted((a, b) => place(a) - place(b)), notes };
}

export function withRoles(mapping: Mapping, roleOf: (column: Column) => Role): Mapping {
  return { ...mapping, columns: mapping.columns.map((column) => ({ ...column, role: roleOf(column) })) };
}

export const having = ({ columns }: Mapping, role: Role): Column[] =>
  columns.filter((column) => column.role === role);

/** The columns to choose the result from: the metrics, or else any with numbers. */
export function possibleResults({ table, columns }: Mapping): Column[] {
  const metrics = columns.filter(({ metric }) => metric);
  if (metrics.length > 0) return metrics;
  return columns.filter(
    ({ role, index }) => ['param', 'attr', 'seconds'].includes(role) && profileOf(table, index).numeric,
  );
}

/** The index of the longest sheet of those that have parameters and a metric, or else of them all. */
export function likeliestSheet(tables: readonly Table[]): number {
  if (tables.length === 1) return 0;
  const merits = tables.map((table) => {
    const { columns } = mapColumns(table);
    const usable = columns.some(({ metric }) => metric) && columns.some(({ role }) => role === 'param');
    return table.rows.length * (usable ? 1 : 1e-9);
  });
  return merits.indexOf(Math.max(...merits));
}
