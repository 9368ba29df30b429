import trainingData from '../../../python/src/parzen_playground/handouts/training_data.py?raw';
import type { Value } from '../../core/space/parameter.ts';
import type { Trial } from '../../core/study/trial.ts';
import { aroundPlaceholders, pythonLiteral } from '../formula/python-text.ts';
import { offeredFor } from './catalogue.ts';
import { taskOf } from './datasets.ts';
import type { ModelSpec } from './definition.ts';
import { bestRound } from './own/held-out.ts';
import type { OwnData } from './own/spec.ts';
import type { DataTable } from './own/table.ts';
import { modelValues } from './parameters.ts';

const READERS = {
  number: 'numbers',
  text: 'categories',
  date: 'dates',
  'decimal comma': 'partial(numbers, decimal=",")',
  'day first': 'partial(dates, day_first=True)',
};

/** The definition of `prepare()`. It is told every decision that was made about the file, and makes none itself. */
function preparation(data: OwnData, table?: DataTable): string {
  const features = data.columns.filter(({ name }) => name !== data.target && !data.ignore.includes(name));
  // The file at hand may be the same data saved another way, or lack columns that another experiment left out.
  const isWhole = ({ columns, layout }: DataTable | OwnData): boolean =>
    layout?.columns.length === columns.length &&
    [...features, { name: data.target }].every(({ name }) => columns.some((one) => one.name === name));
  const { file, columns, layout } = table && isWhole(table) ? table : data;
  if (layout?.columns.length !== columns.length)
    return `# For prepare(), which reads the data as it was tuned on, give ${pythonLiteral(file)} again.\n`;
  const column = (name: string): string => {
    const index = columns.findIndex((one) => one.name === name);
    const { place, convention } = layout.columns[index];
    return `(${place}, ${pythonLiteral(name)}, ${READERS[convention ?? columns[index].kind]})`;
  };
  const [readers, prepare] = aroundPlaceholders(trainingData);
  const settings = [
    `FILE = ${pythonLiteral(file)}`,
    `SHEET = ${pythonLiteral(layout.sheet ?? null)}`,
    `DELIMITER = ${pythonLiteral(layout.delimiter)}`,
    `FIRST_ROW = ${layout.firstRow}`,
    `FOOTER_ROWS = ${layout.footerRows}  # totals and remarks`,
    'FEATURES: list[Column] = [',
    ...features.map(({ name }) => `    ${column(name)},`),
    ']',
    `TARGET: Column = ${column(data.target)}`,
    `HAS_CLASSES = ${pythonLiteral(data.task !== 'regression')}`,
  ];
  const hasDates = features.some(({ kind }) => kind === 'date');
  const used = hasDates ? readers : readers.replace(/def dates\(.*/s, '');
  return `\n# The rest defines prepare(), for: X, y = prepare(path); model.fit(X, y)\n${used}${settings.join('\n')}${prepare}`;
}

/** The trial's model in today's XGBoost, by its scikit-learn interface. `table` is the data at hand, if any. */
export function modelAsPython(
  { dataset, rounds }: ModelSpec,
  seed: number,
  trial: Trial,
  table?: DataTable,
): string {
  const task = taskOf(dataset);
  const values = modelValues(trial.params, task);
  const countsRows = task !== 'regression' && Object.hasOwn(trial.params, 'min_child_samples');
  const names = offeredFor(task).filter((name) => !(countsRows && name === 'min_child_weight'));
  const params: [string, Value][] = [
    ['n_estimators', bestRound(trial) ?? rounds],
    ...names.map((name): [string, Value] => [name, values[name]]),
    ['grow_policy', values.max_leaves > 0 ? 'lossguide' : 'depthwise'],
    ['random_state', seed | 0],
  ];
  return [
    'import xgboost as xgb',
    '',
    'params = {',
    ...params.map(([name, value]) => `    "${name}": ${pythonLiteral(value)},`),
    ...(countsRows
      ? [`    # Left out: min_child_samples=${values.min_child_weight}, which only LightGBM has.`]
      : []),
    '}',
    `model = xgb.XGB${task === 'regression' ? 'Regressor' : 'Classifier'}(**params)`,
    typeof dataset === 'string' ? '' : preparation(dataset, table),
  ].join('\n');
}
