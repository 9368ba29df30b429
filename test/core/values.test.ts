import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactText, toJson } from '../../src/core/format.ts';
import { dataOf, readJson, valueFrom } from '../../src/core/space/value.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { edit } from '../../src/workspace/edit.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';
import { runFormula } from '../link/arbitraries.ts';
import { anyValue, valueData } from '../support/values.ts';

const plan = (formula, defaults, ...steps) =>
  `{"version": 1, "objective": {"formula": "${formula}"}, "defaults": ${defaults}, "steps": [${steps}]}`;
const step = (kind, space, more = ', "trials": 14') =>
  `{"sampler": {"kind": "${kind}"}, "space": {${space}}${more}}`;
const choices = (name, list) => `"${name}": {"type": "categorical", "choices": ${list}}`;
const range = (name, high, more = '') =>
  `"${name}": {"type": "float", "low": 0.0, "high": ${high}, "step": 0.5${more}}`;
const ran = (text) => runFormula(experimentFromJson(text));
const tried = ({ trials }, name) => trials.map(({ params }) => exactText(params[name]));

test('a value is the same after its data, and after its JSON', () => {
  fc.assert(
    fc.property(valueData, (data) => {
      const value = valueFrom(data);
      expect(dataOf(value)).toEqual(data);
      expect(valueFrom(readJson(toJson([value])))).toBe(valueFrom([data]));
    }),
    { numRuns: 500 },
  );
});

test('two values are equal just when they read the same', () => {
  fc.assert(
    fc.property(anyValue, anyValue, (a, b) => (a === b) === (exactText(a) === exactText(b))),
    { numRuns: 2000 },
  );
});

test('reading JSON gives what JSON.parse gives, whatever its strings hold', () => {
  const number = fc.constantFrom('1.0', '-2.00', '1e3', '1.0e-5', '1.5E+1', '10.05', '7', '1e400');
  const text = fc.string({ unit: fc.constantFrom('1.0', '"', '\\', '\uFDD0', ':', '[') });
  fc.assert(
    fc.property(fc.array(fc.tuple(text, number, text)), (rows) => {
      const members = rows.map(
        ([key, one, other]) => `${JSON.stringify(`k${key}`)}: [${one}, ${JSON.stringify(other)}]`,
      );
      const json = `{"__proto__": 1.0, "rows": {${members}}}`;
      expect(Object.entries(readJson(json))).toEqual(Object.entries(JSON.parse(json)));
    }),
    { numRuns: 500 },
  );
});

test.each(['tpe', 'optuna', 'hill-climb', 'grid'])(
  'writing 1.0 for 1 changes no trial of %s, though a parameter turns from choices to a range and back',
  async (kind) => {
    const text = plan(
      '(a - 1)**2 + (s - 0.9)**2 + b / 9 + (c if a == 1 else 0)',
      '{"s": 1.0, "b": 3.0}',
      step(kind, [choices('a', '[0.0, 0.5, 1.0, 2.0]'), range('c', '1.0', ', "when": {"a": [1]}')]),
      step(kind, [range('a', '2.0'), range('s', '1.0')]),
      step(kind, [choices('s', '[0.5, 0.75, 1.0]'), choices('b', '[1.0, 2.0, 3.0]')]),
    );
    const [floats, ints] = [await ran(text), await ran(text.replaceAll('.0', ''))];
    expect(JSON.parse(experimentToJson(floats)).trials).toEqual(JSON.parse(experimentToJson(ints)).trials);
    expect(floats.trials.filter(({ state }) => state !== 'complete')).toEqual([]);
    expect(experimentFromJson(experimentToJson(floats))).toEqual(floats);
  },
);

test('the choice 1 does not stand in for 1.0, nor a default of 1.0 for an int', async () => {
  const grid = (space) => step('grid', space, '');
  const study = await ran(plan('x', '{}', grid(choices('x', '[1, 2]')), grid(choices('x', '[0.5, 1.0]'))));
  expect(tried(study, 'x').sort()).toEqual(['0.5', '1', '1.0', '2']);
  const ints = grid('"x": {"type": "int", "low": 1, "high": 2}');
  const held = await ran(plan('x', '{"x": 1.0}', grid(choices('y', '[0]')), ints));
  expect(tried(held, 'x').sort()).toEqual(['1', '1.0', '2']);
  expect(experimentFromJson(experimentToJson(held))).toEqual(held);
});

test("a trial's ints that another program has rewritten as 10.0 are still those ints", async () => {
  const ints = '"depth": {"type": "int", "low": 2, "high": 12}';
  const first = step('tpe', [ints, choices('batch', '[16, 32]')]);
  const study = await ran(plan('depth + batch + x', '{"x": 1.0}', first, step('tpe', range('x', '1.0'))));
  const json = experimentToJson(study);
  const rewritten = json.replace(/("(?:depth|batch)":\d+)/g, '$1.0');
  expect(rewritten.length - json.length).toBe(4 * study.trials.length);
  expect(experimentFromJson(rewritten)).toEqual(study);

  const given = rewritten.replace('{"number":0,', '{"number":0,"own":true,');
  expect(tried(experimentFromJson(given), 'depth')[0]).toMatch(/^\d+\.0$/);
});

test('a formula takes an empty tuple for false, and says that it cannot compute with one', async () => {
  const layers = step('grid', choices('x', '[{"tuple": []}, [64]]'), '');
  const { trials } = await ran(plan('x + 1 if x else 0', '{}', layers));
  expect(trials.map(({ values, error }) => values?.[0] ?? error)).toEqual(
    expect.arrayContaining([0, expect.stringContaining('[64] is not a number')]),
  );
});

test('a default stays a float when an edit takes away its float range', async () => {
  const first = step('grid', choices('y', '[0]'), '');
  const before = await ran(plan('x', '{"x": 1.0}', first, step('grid', range('x', '1.0'), '')));
  const workspace = createWorkspace(before);
  edit(workspace, (study) => ({
    ...study,
    steps: study.steps.slice(0, 1),
    trials: study.trials.slice(0, 1),
  }));
  const after = workspace.doc.getState().experiment;
  expect([exactText(after.defaults.x), tried(after, 'x')]).toEqual(['1.0', ['1.0']]);
});
