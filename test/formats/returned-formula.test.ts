import { expect, test } from 'vitest';
import { readSuggestions } from '../../src/formats/pasted-python/read-suggestions.ts';
import { returnedFormula } from '../../src/formats/pasted-python/returned-formula.ts';

const X = '    x = trial.suggest_float("x", -10, 10)\n';
const read = (code: string) =>
  returnedFormula(
    code,
    readSuggestions(code).parameters.map(([name]) => name),
  );
const objective = (body: string) => `def objective(trial):\n${body}`;

test.each([
  [objective(`${X}    return (x - 2) ** 2`), '(x - 2) ** 2'],
  [`${X}    return (x - 2) ** 2  # a fragment`, '(x - 2) ** 2'],
  [objective('    return math.sin(trial.suggest_float("x", 0, 6))'), 'math.sin(x)'],
  [
    objective('    lr = trial.suggest_float("rate", 0, 1)\n    print(lr)\n    return lr * 2'),
    'lr = rate\nlr * 2',
  ],
  [
    `K = 3\nUNUSED = load()\n${objective(`${X}    gap = x - K\n    return gap * gap`)}`,
    'K = 3\ngap = x - K\ngap * gap',
  ],
  [`def helper():\n    return 1\n${objective(`${X}    return x\n`)}def later():\n    return 2`, 'x'],
  [`C = {"at": [1, 2]}\n${objective(`${X}    return (x - C["at"][1]) ** 2`)}`, '(x - 2) ** 2'],
  [objective('    p = {"a": trial.suggest_float("x", 0, 1)}\n    return p["a"] * 2'), 'x * 2'],
  [`${objective(`${X}    return x - K`)}\nK = 3`, 'K = 3\nx - K'],
  [
    objective(
      '    xs = [trial.suggest_float(f"x{i}", 0, 1) for i in range(2)]\n    return sum(x**2 for x in xs) + xs[-1]',
    ),
    '((x0 ** 2) + (x1 ** 2)) + x1',
  ],
])('what is returned becomes the formula: %#', (code, formula) => {
  expect(read(code)).toMatchObject({ formula, directions: ['minimize'] });
});

test('the directions come from create_study', () => {
  const code = `${objective(`${X}    return x, x * x`)}\nstudy = optuna.create_study(directions=["maximize", "minimize"])`;
  expect(read(code)).toMatchObject({ formula: 'x, x * x', directions: ['maximize', 'minimize'] });
});

test.each([
  [`${X}    return cross_val_score(SVC(C=x), a, b).mean()`, 'more than arithmetic'],
  [`${X}    if x > 0:\n        return 1\n    return x`, 'branch'],
  [`${X}    if x > 0: return 1\n    return x`, 'branch'],
  [`${X}    if x > 0:\n        return x`, 'branch'],
  [`${X}    total = 0\n    for i in range(3):\n        total += x\n    return total`, 'line 5 changes total'],
  [`${X}    y = 1\n    if x > 0: y = 2\n    return y`, 'line 4 changes y'],
  [`${X}    x, y = x + 1, 2\n    return x`, 'line 3 changes x'],
  [
    '    n = trial.suggest_int("n", 1, 3)\n    return sum(trial.suggest_float(f"x{i}", 0, 1) for i in range(n))',
    'more than arithmetic',
  ],
  [
    '    for i in range(2):\n        x = trial.suggest_float(f"x{i}", 0, 1)\n    return x',
    'more than arithmetic',
  ],
])('anything else is named, and never half read: %#', (body, reason) => {
  expect(read(objective(body))).toMatchObject({ reason: expect.stringContaining(reason) });
});

test('lines that return nothing have no formula', () => {
  expect(read(X)).toBeUndefined();
});
