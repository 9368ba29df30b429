import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { InputError } from '../../src/core/errors.ts';
import { randomIndex, seededRandom } from '../../src/core/random.ts';
import { referenceTo } from '../../src/objectives/formula/program.ts';
import { formulaToPython } from '../../src/objectives/formula/python.ts';
import { pythonLiteral } from '../../src/objectives/formula/python-text.ts';
import { evaluate, randomExpressions, SAMPLE_PARAMS, valueAt } from '../support/formulas.ts';

const SCRIPT = fileURLToPath(new URL('evaluate-formulas.py', import.meta.url));

function inPython(cases) {
  const input = JSON.stringify(cases.map((item) => ({ params: SAMPLE_PARAMS, ...item })));
  return JSON.parse(execFileSync(pythonWith('optuna5'), [SCRIPT], { input, maxBuffer: 1e8 }));
}

function ours(text) {
  try {
    return String(valueAt(text, SAMPLE_PARAMS));
  } catch (error) {
    return error instanceof InputError ? 'syntax error' : 'fails';
  }
}

/** Python's `math` comes from the C library, which may differ in the last bit. */
function agree(a, b, tolerance) {
  const [x, y] = [Number(a), Number(b)];
  return b.startsWith('fails')
    ? a === 'fails'
    : a === b || (Number.isFinite(y) && Math.abs(x - y) <= tolerance * Math.max(Math.abs(y), 1e-3));
}

function compare(texts, theirs, tolerance = 1e-9) {
  const rows = texts
    .map((text, index) => ({ text, ours: ours(text), python: theirs[index] }))
    .filter(({ python }) => python !== 'beyond doubles');
  expect(rows.filter((row) => !agree(row.ours, row.python, tolerance))).toEqual([]);
  return (outcome) => rows.filter(({ python }) => outcome.test(python)).length;
}

const compareTyped = (texts, tolerance?) =>
  compare(texts, inPython(texts.map((text) => ({ text }))), tolerance);

function printed(formula, params = SAMPLE_PARAMS, constraints = []) {
  const { objective, constraints: limits } = formulaToPython(
    { spec: { formula }, constraints, parameters: Object.keys(params) },
    { read: (name) => `params[${pythonLiteral(name)}]`, taken: ['params', 'RESULT'] },
  );
  const result = `RESULT = ${limits.values.at(-1) ?? objective.values[0]}`;
  return { text: [...objective.lines, ...limits.lines, result].join('\n'), params, printed: true };
}

// Python finds `nan in [nan]` by the object's identity, which a formula's numbers do not have.
const EXPRESSIONS = randomExpressions('python', 20_000).filter((text) => !/nan.* in .*nan/.test(text));

test('random expressions give the value, the failure or the syntax error that Python gives', () => {
  const count = compareTyped(EXPRESSIONS);
  expect(count(/\d/)).toBeGreaterThan(10_000);
  expect(count(/fails/)).toBeGreaterThan(2_000);
  expect(count(/syntax/)).toBeGreaterThan(200);
});

test('every operator and function agrees on every pair of awkward numbers', () => {
  const numbers =
    '0.0 -0.0 1.0 -1.0 0.5 -0.5 1.5 2.5 -2.5 2.0 -3.0 0.1 10.0 710.0 1.7e308 -1.7e308 5e-324 inf -inf nan'.split(
      ' ',
    );
  const pairs = numbers.flatMap((a) => numbers.map((b) => [a, b]));
  compareTyped([
    ...'+ - * / // % ** < <= == != >= > and or'
      .split(' ')
      .flatMap((op) => pairs.map(([a, b]) => `(${a}) ${op} (${b})`)),
    ...'min max log hypot pow'.split(' ').flatMap((name) => pairs.map(([a, b]) => `${name}(${a}, ${b})`)),
    ...'abs round floor ceil int sqrt exp log log2 log10 log1p sin cos tan tanh atan not'
      .split(' ')
      .flatMap((name) => numbers.map((a) => `${name}(${a})`)),
    ...[-400, -308, -1, 0, 1, 323, 400].flatMap((digits) => numbers.map((a) => `round(${a}, ${digits})`)),
  ]);
});

test('rounding, floor division, modulo and round logarithms agree to the last bit', () => {
  const random = seededRandom('exact');
  const decimal = () => (randomIndex(random, 20_000) - 10_000) / [8, 100, 1000, 7][randomIndex(random, 4)];
  const exponents = Array.from({ length: 41 }, (_, index) => index - 20);
  compareTyped(
    [
      ...Array.from({ length: 2_000 }, (_, index) => [
        `round(${decimal()}, ${(index % 6) - 2})`,
        `${decimal()} // ${decimal()}`,
        `${decimal()} % ${decimal()}`,
      ]).flat(),
      ...exponents.flatMap((n) => [`log10(1e${n})`, `log2(2.0**${n})`, `10.0**${n}`]),
    ],
    0,
  );
});

test('the printed Python computes what the formula does', () => {
  const typed = inPython(EXPRESSIONS.map((text) => ({ text })));
  const texts = EXPRESSIONS.filter((_, index) => !/syntax|beyond|on text/.test(typed[index]));
  const count = compare(texts, inPython(texts.map((text) => printed(text))));
  expect(count(/\d/)).toBeGreaterThan(10_000);
});

test('the printed Python compiles at the limits of length and depth', () => {
  const texts = [
    `${'x+'.repeat(9_999)}x`,
    `(${'x-'.repeat(1_200)}x)${'+x'.repeat(700)}+(${'x+'.repeat(1_200)}x)`,
    `${'0if 0else '.repeat(1_999)}n`,
    `${'abs('.repeat(100)}y${')'.repeat(100)}`,
    `${'x**'.repeat(100)}x`,
  ];
  compare(texts, inPython(texts.map((text) => printed(text))));
});

test('names and strings stay data in the printed Python', () => {
  const names = [
    'lambda',
    'math',
    'model.lr',
    '__proto__',
    'ﬁ',
    'fi',
    '"]; raise SystemExit(3) #',
    'a\nb\\',
    '😀',
  ];
  const params = Object.fromEntries(names.map((name, index) => [name, index + 1]));
  const awkward = '"\n\\ \u2028\0é😀';
  const formula = [
    `class = ${names.map((name, index) => `${index + 2} * ${referenceTo(name)}`).join(' + ')}`,
    'abs = abs(-class); RESULT = sqrt(abs); lambda = lambda + RESULT',
    `math = lambda if text == ${JSON.stringify(awkward)} else 0`,
    'max(math, pi)',
  ].join('\n');
  const all = { ...params, text: awkward };
  const constraints = ['math = 0\nmath', 'math - params["math"]'];
  const { values, constraints: limits } = evaluate(formula, all, { constraints });
  expect(values[0]).toBeGreaterThan(10);
  expect(inPython([printed(formula, all), printed(formula, all, constraints)]).map(Number)).toEqual([
    values[0],
    limits[1],
  ]);
});
