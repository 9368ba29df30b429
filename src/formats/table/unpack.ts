// Tables that hold several values in a cell, or one trial's metrics in several rows, are given a column for each.

import { groupedBy } from '../../core/records.ts';
import { cellOf, type Row, type Table } from './cells.ts';
import { groupsOf, type Profile, profilesOf } from './evidence.ts';
import { namesDuration, namesMetric, namesMoment, namesParameter, namesSpread } from './names.ts';
import { isMissing, looksNumeric, respeller } from './numbers.ts';
import { entriesOf, itemsOf, unwrapped } from './python-text.ts';

/** The columns that may hold a dict in each cell, and the prefix that its keys get as columns of their own. */
const CONTAINERS: [header: RegExp, prefix: string][] = [
  [/^(best[_ ]?)?((hyper[-_ ]?|h)?param(eter)?s?|config(uration)?|settings)$/i, 'params_'],
  [/^(summary|metrics|scores|results?)$/i, 'metrics.'],
  [/^user[_ ]attrs$/i, 'user_attrs_'],
  [/^system[_ ]attrs$/i, 'system_attrs_'],
  [/^intermediate[_ ]values$/i, 'intermediate_values_'],
  [/^distributions$/i, 'distributions_'],
  [/^values$/i, 'values_'],
  [/^(vals|misc)$/i, 'vals.'],
];

function partsOf(cell: string, prefix: string): Map<string, string> | undefined {
  if (isMissing(cell) || cell === 'None') return new Map();
  if (prefix === 'vals.') return entriesOf(entriesOf(cell)?.get('vals') ?? cell);
  if (prefix !== 'values_') return entriesOf(cell);
  const items = cell.startsWith('[') ? itemsOf(cell) : undefined;
  return items && new Map(items.map((item, index) => [String(index), item]));
}

/** A cell is undefined where the row's dict cannot be read. */
type Unpacked = [header: string, cells: (string | undefined)[]];

function unpackedColumn(table: Table, column: number): Unpacked[] | undefined {
  const prefix = CONTAINERS.find(([header]) => header.test(table.header[column]))?.[1];
  if (prefix === undefined) return undefined;
  const parts = table.rows.map((row) => partsOf(cellOf(row, column), prefix));
  const keys = new Set(parts.flatMap((part) => [...(part?.keys() ?? [])]));
  const unreadable = parts.filter((part) => !part).length;
  if (keys.size === 0 || unreadable > parts.length / 2) return undefined;
  const respelled = respeller(table);
  return [...keys].map((key) => [
    prefix + key,
    parts.map((part) => part && respelled(unwrapped(part.get(key) ?? ''))),
  ]);
}

const bareName = (header: string): string =>
  header
    .toLowerCase()
    .replace(/^params?[_ ]/, '')
    .replaceAll(' ', '_');

/**
 * The table with a column for each key of its dicts. scikit-learn has both, and only its dict tells a
 * parameter that is None from one that is absent, or is safe from a spreadsheet: the dict's cells win.
 */
export function unpacked(table: Table): Table {
  const { header, rows } = table;
  const parts = header.map((_, column) => unpackedColumn(table, column));
  if (!parts.some(Boolean)) return table;
  const twinOf = (name: string): number => {
    const prefixed = header.map((cell) => (/^params?[_ ]/i.test(cell) ? cell : ''));
    const exact = prefixed.findIndex((cell) => cell.replace(/^param_/, 'params_') === name);
    return exact >= 0 ? exact : prefixed.findIndex((cell) => bareName(cell) === bareName(name));
  };
  const replacements = new Map(
    parts.flatMap((added) => added ?? []).map(([name, cells]) => [twinOf(name), cells]),
  );
  const columns = header.flatMap(
    (name, column): Unpacked[] =>
      parts[column]?.filter(([added]) => twinOf(added) < 0) ?? [
        [name, rows.map((row, at) => replacements.get(column)?.[at] ?? cellOf(row, column))],
      ],
  );
  return {
    ...table,
    header: columns.map(([name]) => name),
    rows: rows.map(({ number, cells }, at) => ({
      number,
      cells: [...columns.map(([, column]) => column[at] ?? ''), ...cells.slice(header.length)],
    })),
  };
}

const SPLIT = /^(train(ing)?|val|valid(ation)?|dev|test)$/i;
const ESTIMATE = /^(metrics?[._ ])?\.?(mean|estimate|value|score|result|avg|average)$/i;

/** "mse" under "criterion" is a choice, and a "metric" of "auc" in every row is a setting. */
function namesRows({ header, numeric, recurs, distinct, mostly }: Profile): boolean {
  if (header === '.metric') return true;
  if (
    numeric ||
    !recurs ||
    distinct < 2 ||
    namesParameter(header) ||
    /^(param|config|objective)/i.test(header)
  )
    return false;
  return mostly(namesMetric) || mostly((cell) => SPLIT.test(cell));
}

/** The table with a column for each metric, or each part of the data, that had rows of its own. */
export function widened(table: Table): Table {
  const profiles = profilesOf(table);
  const label = profiles.find(namesRows);
  // Beside a column such as "accuracy", rows of "mse" and "mae" are choices of a loss.
  const isSplit = label?.mostly((cell) => SPLIT.test(cell));
  const isMeasure = ({ header, numeric }: Profile): boolean =>
    numeric &&
    (ESTIMATE.test(header) ||
      SPLIT.test(header) ||
      /^metrics\./.test(header) ||
      namesSpread(header) ||
      (isSplit === true && namesMetric(header)));
  const measures = profiles.filter(isMeasure);
  if (!label || measures.length === 0) return table;
  const rest = profiles.filter((one) => one !== label && !measures.includes(one));
  const keys = rest.filter(
    ({ header, distinct }) =>
      (label.distinct === 1 || distinct < table.rows.length) &&
      !(label.header === '.metric' && /^(n|\.estimator)$/.test(header)) &&
      !namesDuration(header) &&
      !namesMoment(header),
  );
  // A metric that comes again belongs to a repeat.
  const trials = groupsOf(keys, table.rows.keys()).flatMap((rows) => {
    const byLabel = [...groupedBy(rows, (row) => label.cells[row]).values()];
    return byLabel[0].map((_, repeat) => byLabel.flatMap((alike) => alike.at(repeat) ?? []));
  });
  if (label.header !== '.metric' && trials.length > table.rows.length * 0.75) return table;
  type Made = [header: string, cell: (rows: number[]) => string];
  const added = [...new Set(label.cells)].filter(Boolean).flatMap((name) =>
    measures.map(({ header, cells }): Made => {
      const title = ESTIMATE.test(header) ? name : `${name}_${header.replace(/^metrics\./, '')}`;
      return [
        namesSpread(header) ? title : `metrics.${title}`,
        (rows) => cells[rows.find((row) => label.cells[row] === name) ?? -1] ?? '',
      ];
    }),
  );
  const columns = profiles.flatMap((one): Made[] =>
    one === label ? added : rest.includes(one) ? [[one.header, ([row]) => one.cells[row]]] : [],
  );
  const rows = trials
    .map(
      (rows): Row => ({ number: table.rows[rows[0]].number, cells: columns.map(([, cell]) => cell(rows)) }),
    )
    .sort((a, b) => a.number - b.number);
  return widened({ ...table, header: columns.map(([header]) => header), rows });
}

/** hyperopt puts each value in a list of its own, which is empty where the trial lacks it. */
export const isListed = ({ count, cells }: Profile): boolean =>
  count > 0 &&
  cells.every((cell) => isMissing(cell) || cell === '[]' || /^\[[^,]+\]$/.test(cell)) &&
  cells.some((cell) => looksNumeric(unwrapped(cell.slice(1, -1))));

/** Without hyperopt's brackets, and the apostrophe that MLflow's page puts before a minus sign. */
export function withBareNumbers(table: Table): Table {
  const listed = profilesOf(table).map(isListed);
  const bare = (cell: string, column: number): string =>
    listed[column] ? unwrapped(cell.replace(/^\[|\]$/g, '')) : /^'-[\d.]/.test(cell) ? cell.slice(1) : cell;
  if (!table.rows.some(({ cells }) => cells.some((cell, column) => bare(cell, column) !== cell)))
    return table;
  return { ...table, rows: table.rows.map(({ number, cells }) => ({ number, cells: cells.map(bare) })) };
}
