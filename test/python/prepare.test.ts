import { readFileSync } from 'node:fs';
import JSON5 from 'json5';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { seededRandom } from '../../src/core/random.ts';
import { readTrainingData } from '../../src/formats/training-data/read.ts';
import { partition } from '../../src/objectives/xgboost/own/partition.ts';
import { setUp } from '../../src/objectives/xgboost/own/setup.ts';
import { modelAsPython } from '../../src/objectives/xgboost/python.ts';
import { scratchFile } from '../support/cli.ts';
import { python } from '../support/python.ts';
import { csvOf, houses, throughSpreadsheet } from '../support/training-data.ts';

const BLANKS = ['', ' ', 'NA', 'n/a', '#N/A', '?', '--', '–', '\\N', 'NULL', '#DIV/0!', 'None', 'nan'];
const TEXTS = [
  'None',
  'True',
  'TRUE',
  'false',
  'São',
  'Sa\u0303o',
  'a\u00a0b',
  'a b',
  '😀',
  'Ｚ',
  '$5',
  '5',
  '007',
];
const QUOTED = ['say "hi"', 'two\r\nlines', 'a,b;c', '$x'];
const STRAYS = [
  '1e39',
  '-inf',
  '∞',
  '1_000',
  '١٢',
  '0x10',
  'soon',
  '1.2.30',
  '31/02/2024',
  '5 €',
  '−$3',
  '１２％',
];

/** A file with every habit of spreadsheets and databases that the reader knows. */
function messyFile(seed) {
  const random = seededRandom(`file ${seed}`);
  const upTo = (count) => Math.floor(random() * count);
  const pick = (items) => items[upTo(items.length)];
  const two = (number) => String(number).padStart(2, '0');
  const [mark, grouping] = pick([
    ['.', ','],
    ['.', "'"],
    [',', '.'],
    [',', '\u202f'],
  ]);
  const amount = () => `${1 + upTo(99)}${grouping}${100 + upTo(900)}`;
  const clock = () =>
    pick(['', ` ${1 + upTo(12)}:30 ${pick(['AM', 'pm'])}`, 'T23:05:09.25Z', ' 10:00:00-03:30']);
  const kinds = [
    () => `${pick(['', '-', '−'])}${upTo(99)}${mark}${upTo(99)}${pick(['', 'e-3', 'E+2'])}`,
    () => `${pick(['$', '€ ', '-£'])}${amount()}`,
    () => `${upTo(99)}${mark}${upTo(9)}${pick(['%', ' %'])}`,
    () => `${upTo(99)}${mark === '.' ? ',' : '.'}${upTo(9)}`,
    amount,
    () => pick([...TEXTS, ...QUOTED]),
    () => pick(['1', '2', '3+']),
    () => `20${two(upTo(30))}-${two(1 + upTo(12))}-${two(1 + upTo(28))}${clock()}`,
    () => `${1 + upTo(28)}/${1 + upTo(12)}/${two(upTo(99))}${clock()}`,
    () => `${1 + upTo(12)}/${1 + upTo(31)}/2023`,
    () => pick([`${two(1 + upTo(28))}.03.1965`, `Sept. ${1 + upTo(30)}, 2021`, `${1 + upTo(28)}-Feb-24`]),
  ];
  const classes = pick([
    ['None', 'no', 'yes'],
    ['1', '2', '10'],
  ]);
  const columns = [kinds[0], ...Array.from({ length: 5 }, () => pick(kinds))];
  columns.push(pick([kinds[0], kinds[1], () => pick(classes)]));
  const header = ['a', pick(['', 'b']), ' c ', pick(['a', 'd']), '"); x #', 'größe', 'target'];
  const cell = (make) => (random() < 0.08 ? pick(BLANKS) : random() < 0.02 ? pick(STRAYS) : make());
  const rows = Array.from({ length: 60 }, () => columns.map(cell));
  rows[7][6] = '4';
  rows.splice(30, 0, pick([[''], header, ['1', '2']]));
  const above = pick([[], [['A title'], ['']]]);
  const below = pick([[], [['Total', ...header.slice(1).fill('9')], [''], ['Made by hand']]]);
  const delimiter = pick([',', ';', '\t', '|']);
  const quoted = (text) => (/["\n,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = [...above, header, ...rows, ...below].map((row) => row.map(quoted).join(delimiter));
  return pick(['', '\ufeff']) + lines.join(pick(['\n', '\r\n', '\r']));
}

/** The Python for a file, with every column in use, and what training here sees of it. */
async function caseOf(text, target) {
  const path = scratchFile('data.csv', text);
  const table = await readTrainingData('data.csv', readFileSync(path));
  const dataset = setUp(table, { target, use: new Map(table.columns.map(({ name }) => [name, true])) });
  const {
    features,
    target: { rows, labels },
  } = partition(table, dataset);
  const code = modelAsPython({ dataset, rounds: 5 }, 0, { params: {} });
  const X = rows.map((row) => features.map(({ values }) => values[row] + 0));
  return { path, code, X, y: rows.map((row) => labels[row] + 0) };
}

const PREPARE_EACH = `
import json, sys
for case in json.load(open(sys.argv[1], encoding="utf-8")):
    scope = {}
    exec(case["code"], scope)
    X, y = scope["prepare"](case["path"])
    print(json.dumps({"X": (X + 0).tolist(), "y": (y + 0).tolist()}))`;

test('prepare() gives the very rows and numbers that were tuned on, however the file is written', async () => {
  const cases = [await caseOf(throughSpreadsheet(houses(60)), 'band')];
  for (let seed = 0; seed < 200; seed++) {
    try {
      cases.push(await caseOf(messyFile(seed), 'target'));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  expect(cases.length).toBeGreaterThan(120);
  const { stdout } = await python('optuna5', '-c', PREPARE_EACH, scratchFile('cases.json', cases));
  const results = stdout.trim().split('\n');
  for (const [at, { X, y }] of cases.entries())
    expect(JSON5.parse(results[at]), `case ${at}`).toEqual({ X, y });
});

test('prepare() reads a file in UTF-16 as training did', async () => {
  const { code, path, X } = await caseOf(Buffer.from(`\ufeff${csvOf(houses(60))}`, 'utf16le'), 'price');
  const { stdout } = await python(
    'optuna5',
    '-c',
    `${code}\nprint(len(prepare(${JSON.stringify(path)})[0]))`,
  );
  expect(Number(stdout)).toBe(X.length);
});

test('prepare() refuses a data frame, and a file with other columns', async () => {
  const { code, path } = await caseOf(csvOf(houses(60)), 'price');
  const other = scratchFile('other.csv', csvOf(houses(60).map((row) => row.toReversed())));
  const call = (argument) => python('optuna5', '-c', `${code}\nimport pandas\nprepare(${argument})`);
  await expect(call(`pandas.read_csv(${JSON.stringify(path)})`)).rejects.toThrow(
    "give prepare() the path of 'data.csv'",
  );
  await expect(call(JSON.stringify(other))).rejects.toThrow(/column 1 of .*other.csv' is not 'house_id'/);
});
