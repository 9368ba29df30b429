import { expect, test } from 'vitest';
import { readSuggestions } from '../../src/formats/pasted-python/read-suggestions.ts';
import { choice, float, int } from '../support/studies.ts';

const X = 't.suggest_int("x", 1, 9)';
const OPT = 'opt = t.suggest_categorical("opt", ["sgd", "adam", "lion"])\n';
const FLAG = 'flag = t.suggest_categorical("flag", [True, False])\n';

test.each([
  [
    'dict entries',
    `    "x": ${X},\n    'y': t.suggest_float('y', 1e-5, 1, log=True),\n}`,
    { x: int(1, 9), y: float(1e-5, 1, { log: true }) },
  ],
  ['an unclosed dict', `params = {\n  "x": ${X},`, { x: int(1, 9) }],
  [
    'keywords',
    'SVC(C=self.trial.suggest_float(\n  high=2**10,  # wide\n  name="C", step=None, low=-1_000))',
    { C: float(-1000, 1024) },
  ],
  [
    'older methods',
    't.suggest_loguniform("a", 1, 2)\nt.suggest_discrete_uniform("b", 0, 1, q=.3)\nt.suggest_int("c", 0, int(1e3), 7)',
    { a: float(1, 2, { log: true }), b: float(0, 1, { step: 0.3 }), c: int(0, 1000, { step: 7 }) },
  ],
  [
    'choices',
    't.suggest_categorical("a", ("it’s", -1, True, None))\nt.suggest_categorical("b", list(range(2, 7, 2)))',
    { a: choice('it’s', -1, true, null), b: choice(2, 4, 6) },
  ],
  [
    'constants',
    'N = 4\nK = [N, N * 2]\ndef f(t):\n\treturn t.suggest_categorical("k", K)',
    { k: choice(4, 8) },
  ],
  ['a loop that may end early', `for n in range(9):\n  ${X}\n  if done(n): break`, { x: int(1, 9) }],
  ['a bare point', 't.suggest_float("x", 0., 1.e2)', { x: float(0, 100) }],
  ['the tail of a call', `depth=${X})`, { x: int(1, 9) }],
  ['comments', `"""\n${X}\n"""\n# ${X}`, {}],
  [
    'a word processor',
    'x\u00a0= t.suggest_int(“x”,\u00a01, 9)\r\nt.suggest_categorical(‘k’, [‘a’])',
    { x: int(1, 9), k: choice('a') },
  ],
  ['prompts and fences', `\`\`\`python\n>>> def f(t):\n...     ${X}\n\`\`\``, { x: int(1, 9) }],
  ['any name', 't.suggest_uniform("__proto__", 0, 1)', { ['__proto__']: float(0, 1) }],
])('reads %s', (_, text, space) => {
  const { parameters, unread } = readSuggestions(text);
  expect({ parameters, unread }).toEqual({ parameters: Object.entries(space), unread: [] });
});

test.each([
  [`if opt == "sgd":\n  ${X}`, { opt: ['sgd'] }],
  [`if opt in ("sgd", "lion"): ${X}`, { opt: ['sgd', 'lion'] }],
  [`if opt != "sgd":\n  if not flag:\n    ${X}`, { opt: ['adam', 'lion'], flag: [false] }],
  [`if opt == "sgd":\n  pass\nelif opt == "adam":\n  pass\nelse:\n  ${X}`, { opt: ['lion'] }],
  [`if opt == "sgd":\n  ${X}\nelif opt == "adam":\n  ${X}`, { opt: ['sgd', 'adam'] }],
  [`if flag:\n  ${X}\nelse:\n  ${X}`, undefined],
  [`y = ${X} if flag else 0`, { flag: [true] }],
  [`p = dict(o=opt)\nif p['o'] == "sgd" or p["o"] == "adam":\n  ${X}`, { opt: ['sgd', 'adam'] }],
  [`def f(t):\n  if flag:\n    return 0\n  ${X}`, { flag: [false] }],
  [`def g(t):\n  ${X}\ndef f(t):\n  if flag:\n    g(t)`, { flag: [true] }],
])('finds the condition in %j', (text, when) => {
  const { parameters, unread } = readSuggestions(OPT + FLAG + text);
  expect(unread).toEqual([]);
  expect(parameters.at(-1)).toEqual(['x', int(1, 9, { when })]);
});

test.each([
  ['t.suggest_int(f"n{i}", 1, 9)', [1], 'i is not a constant'],
  ['for n in "ab":\n  t.suggest_int(n, 1, 9)', [2], 'not a plain list'],
  ['for i in range(data.shape[1]):\n  t.suggest_int(f"x{i}", 1, 9)', [2], 'data is not a constant'],
  ['for i in range(3):\n  t.suggest_int("x", 0, i + 1)', [2], 'different ranges'],
  ['for i in range(3):\n  t.suggest_int(f"n{i}", 1, 9)\n  if done(): break', [2], 'loop'],
  ['top = 9\nfor i in range(3):\n  t.suggest_int(f"n{i}", 1, top)\n  top = 5', [3], 'not a constant'],
  ['for i in range(t.suggest_int("n", 1, 99)):\n  t.suggest_int(f"n{i}", 1, 9)', [2], 'too many values'],
  ['[t.suggest_int("x", 1, 9) for i in range(999) for j in range(999)]', [1], 'too many rounds'],
  ['R = {"x": [1, 9]}\nR["x"][1] = 5\nt.suggest_int("x", *R["x"])', [3], 'not a constant'],
  ['R = {"x": (1, 9)}\nR.update(load())\nt.suggest_categorical("x", list(R))', [3], 'not a constant'],
  ['R = {"y": (1, 9)}\nt.suggest_int("x", *R["x"])', [2], 'R has no "x"'],
  ['N = 1\ndef f(t):\n  t.suggest_int("x", 0, N)\nN = 2', [3], 'not a constant'],
  [
    'class C:\n  top = 9\n  def f(self, t):\n    t.suggest_int("x", 0, self.top)\nC(top=5)',
    [4],
    'not a constant',
  ],
  [`[${X} for _ in range(n)]`, [1], 'loop'],
  ['N = 1\nN += 1\nt.suggest_int("x", 0, N)', [3], 'not a constant'],
  ['N = 1\ndef f(t, N):\n  t.suggest_int("x", 0, N)', [3], 'not a constant'],
  ['n = t.suggest_int("n", 1, 9)\nt.suggest_int("x", 0, n)', [2], 'another suggestion'],
  ['t.suggest_categorical("x", [{"a": 1}, None])', [1], 'only known when'],
  ['t.suggest_categorical("x", range(10**9))', [1], '1,000 choices'],
  [`${X}\nt.suggest_int("x", 1, 8)`, [1, 2], 'different ranges'],
  [`if gpu:\n  ${X}`, [2], 'cannot be expressed'],
  [`${OPT}${FLAG}if flag or opt == "sgd":\n  ${X}`, [4], 'cannot be expressed'],
  [`${OPT}if opt == "SGD":\n  ${X}`, [3], 'never true'],
  [`${FLAG}if flag:\n${X}`, [3], 'indented'],
  [`else:\n  ${X}`, [2], 'no "if"'],
  [`a = ""\n${'a = a + a\n'.repeat(40)}t.suggest_int(a, 1, 9)`, [42], 'too involved'],
  ['t.suggest_int("x", 1, 9', [1], 'cut off'],
  ['t.suggest_int("x" 1 9)', [1], 'not valid Python'],
  ['t.suggest_float("x", 0, 1, log=True)', [1], 'low > 0'],
  ['t.suggest_int(**bounds)', [1], 'bounds is not a constant'],
  ['ask = t.suggest_int', [1], 'not called'],
  [X + ' '.repeat(200_000), [1], '200,000'],
])('names what it cannot read, case %#', (text, lines, reason) => {
  const { parameters, unread } = readSuggestions(text);
  expect(parameters.map(([name]) => name)).not.toContain('x');
  expect(unread).toMatchObject(lines.map((line) => ({ line, reason: expect.stringContaining(reason) })));
});

test('stops at the limit on parameters', () => {
  const text = Array.from({ length: 201 }, (_, index) => `t.suggest_int("p${index}", 1, 9)`).join('\n');
  const { parameters, unread } = readSuggestions(text);
  expect([parameters.length, unread.map(({ line }) => line)]).toEqual([200, [201]]);
});
