import { LIMITS } from '../../core/limits.ts';
import { perObject } from '../../core/records.ts';
import type { Table } from './cells.ts';
import { decides, holdsFolds, isRecord, profilesOf, weighEvidence } from './evidence.ts';
import { type Layout, layoutOf, type Meaning, PREFIXES, type Role, SINGLE_ROLES } from './layouts.ts';
import {
  isIndex,
  namesData,
  namesDuration,
  namesMetric,
  namesObjective,
  namesParameter,
  namesRecord,
  namesSetting,
  namesSpeed,
  namesSpread,
  namesStep,
  namesTraining,
  takesNone,
} from './names.ts';
import { isListed, unpacked, widened, withBareNumbers } from './unpack.ts';

export interface Column {
  index: number;
  header: string;
  /** The header without the tool's prefix. */
  name: string;
  role: Role;
  /** Whether to offer it when asking for the result. */
  metric: boolean;
  /** Nothing shows whether it is a parameter, so the user must be asked. `role` is what it is otherwise. */
  open: boolean;
}

/** A table with a role for each column. With several metrics and no way to choose, none is the `value` yet. */
export interface Mapping {
  table: Table;
  layout: Layout;
  /** The results among them are in the order of their objectives. */
  columns: Column[];
  notes: string[];
  /** Its dicts tell None from a parameter that is absent. */
  hasDicts: boolean;
  /** It has a row for each epoch of one run. */
  isLog: boolean;
}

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
    (index: number) => profilesOf(table)[index].numeric,
  ];
  const results = sifted(bare, sieves);
  return bare.filter((index) => !results.includes(index));
}

/** A metric named as the objective, or the only one that is not a time, a spread or a measure of the training set. */
function soleResult(table: Table, columns: Column[]): Column | undefined {
  const metrics = columns.filter(({ metric }) => metric);
  const sieves = [
    // What one row alone has is the summary of a parent run.
    ({ index }: Column) => profilesOf(table)[index].count > 1,
    ({ name }: Column) => !namesDuration(name) && !namesSpeed(name) && !namesSpread(name),
    ({ name }: Column) =>
      namesMetric(name) || ![namesRecord, namesSetting, namesParameter, namesStep].some((says) => says(name)),
    // Keras gives only the validation set's a prefix.
    ({ name }: Column) => !namesTraining(name) && !metrics.some((other) => other.name === `val_${name}`),
    ({ name, open }: Column) => namesObjective(name) && !open,
  ];
  const left = sifted(metrics, sieves);
  // A column whose name is not known to us is a likelier result than the loss in training.
  const hasRival = columns.some(({ open, name }) => open && !namesParameter(name));
  return left.length === 1 && !(hasRival && namesTraining(left[0].name)) ? left[0] : undefined;
}

/** Of several columns for a single role, the layout's own wins, and then the first. */
function settleSingles(table: Table, columns: Column[], isRuled: (column: Column) => boolean): void {
  const profiles = profilesOf(table);
  const rank = (column: Column): number => {
    // A halving search may spend several rounds at its least resources, and then only `iter` tells them apart.
    if (column.role === 'budget')
      return -profiles[column.index].distinct - Number(column.name !== 'iter') / 2;
    if (isRuled(column)) return 0;
    if (isIndex(column.header)) return 3;
    return (column.role === 'name' ? /name/i : /total|duration|elapsed|run/i).test(column.name) ? 1 : 2;
  };
  for (const role of SINGLE_ROLES) {
    const rivals = columns.filter((column) => column.role === role).sort((a, b) => rank(a) - rank(b));
    for (const column of rivals.slice(1)) column.role = 'attr';
  }
  for (const column of columns) {
    if (column.role === 'attr' && isIndex(column.header)) column.role = 'ignore';
    if (column.role === 'budget' && profiles[column.index].distinct < 2) column.role = 'attr';
  }
}

/** A tool's own prefix may stand before what was not tuned: a seed, a folder, or a copy of the budget. */
function settleUntuned(table: Table, layout: Layout, columns: Column[]): void {
  const profiles = profilesOf(table);
  const params = columns.filter(({ role }) => role === 'param');
  const isTracker = layout.kind === 'tracker' || params.length > LIMITS.parameters;
  const resources =
    layout.kind === 'scikit-learn' && profiles.find(({ header }) => /^n.resources$/i.test(header));
  const untuned = params.filter(({ index, name }) => {
    const profile = profiles[index];
    if (resources) return profile.cells.every((cell, row) => Number(cell) === Number(resources.cells[row]));
    // One value beside empty cells is a choice between it and None, unless a parent decides which.
    const isDecidedBy = (parent: Column): boolean =>
      parent.index !== index && profiles[parent.index].recurs && decides([profiles[parent.index]], profile);
    if (isTracker && profile.distinct < 2 && (!takesNone(name) || params.some(isDecidedBy))) return true;
    return (isTracker || layout.kind === 'plain') && (decides([], profile) || isRecord(name, profile));
  });
  if (untuned.length < params.length) for (const column of untuned) column.role = 'attr';
  for (const column of isTracker ? params : [])
    if (column.role === 'param' && namesData(column.name))
      Object.assign(column, { role: 'attr', open: true });
}

export const mapColumns = perObject((written: Table): Mapping => {
  const recased = wasRecased(written.header);
  const notes = recased ? ['The header is in capitals, so the names were put back in lower case.'] : [];
  const cased = recased ? { ...written, header: written.header.map((cell) => cell.toLowerCase()) } : written;
  const flat = unpacked(cased);
  // What Optuna and scikit-learn write is a row for each trial, and a list there is a choice.
  const isExact = ['optuna', 'scikit-learn'].includes(layoutOf(flat.header).kind);
  const table = isExact ? flat : widened(withBareNumbers(flat));
  if (table.rows.length < flat.rows.length) notes.push("The rows of each trial's metrics were joined.");
  const layout = layoutOf(table.header);
  const rules = table.header.map((header) => ruled(header, layout));
  const listed = layout.kind === 'hyperopt' ? profilesOf(flat).map(isListed) : [];
  const given = rules.map(({ name, meaning }, index) => {
    // A tracker may have a run for each fold, and tell which in its name or among its parameters.
    const isFree = !meaning || (!isExact && ['name', 'param'].includes(meaning));
    if (isFree && holdsFolds(name, profilesOf(table)[index])) return 'fold';
    return meaning ?? (listed[index] ? 'param' : undefined);
  });
  if (layout.bareResults) for (const index of addedColumns(table, given)) given[index] = undefined;
  const { meanings, open, isLog } = weighEvidence(table, layout, given);
  const columns = meanings.map(
    (meaning, index): Column => ({
      index,
      header: table.header[index],
      name: rules[index].name || `column ${index + 1}`,
      role: meaning === 'metric' ? 'attr' : meaning,
      metric: meaning === 'value' || (meaning === 'metric' && profilesOf(table)[index].numeric),
      open: open.has(index),
    }),
  );
  settleSingles(table, columns, ({ index }) => given[index] !== undefined);
  settleUntuned(table, layout, columns);
  const result = !meanings.includes('value') && soleResult(table, columns);
  if (result) Object.assign(result, { role: 'value', open: false });
  // values_0 is the first objective, wherever a spreadsheet put it.
  const place = ({ role, name }: Column): number =>
    role === 'value' && /^\d+$/.test(name) ? Number(name) : -1;
  const sorted = columns.toSorted((a, b) => place(a) - place(b));
  return { table, layout, columns: sorted, notes, hasDicts: flat !== cased, isLog };
});

export function withRoles(mapping: Mapping, roleOf: (column: Column) => Role): Mapping {
  return { ...mapping, columns: mapping.columns.map((column) => ({ ...column, role: roleOf(column) })) };
}

export const having = ({ columns }: Mapping, role: Role): Column[] =>
  columns.filter((column) => column.role === role);

/** The columns to choose the result from: the metrics and the open ones, or else any with numbers. */
export function possibleResults({ table, columns }: Mapping): Column[] {
  const numeric = columns.filter(({ index }) => profilesOf(table)[index].numeric);
  const likely = [
    ...numeric.filter(({ metric }) => metric),
    ...numeric.filter(
      ({ metric, open, role, name }) => !metric && open && role === 'attr' && !namesParameter(name),
    ),
  ];
  return likely.length > 0
    ? likely
    : numeric.filter(({ role }) => ['param', 'attr', 'seconds'].includes(role));
}

/** The sheets that could hold the trials: those with parameters and a result, or else all. */
export const likelySheets = (tables: readonly Table[]): Table[] =>
  sifted(
    [...tables],
    [
      (table) => !mapColumns(table).isLog,
      (table) => mapColumns(table).columns.some(({ role, open }) => role === 'param' || open),
      (table) => mapColumns(table).columns.some(({ metric, open }) => metric || open),
    ],
  );
