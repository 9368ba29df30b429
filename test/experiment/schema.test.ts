import { expect, test } from 'vitest';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { choice, completeTrials, float, int, run } from '../support/studies.ts';

const step = { trials: 5, space: { x: float(0, 1) } };
const file = (more) => ({ version: 1, steps: [step], ...more });
const withStep = (more) => file({ steps: [step, { ...step, ...more }] });
const withParameter = (lr) => withStep({ space: { lr } });
const [trial] = completeTrials([[{ x: 0.5 }, 1]]);

test.each([
  [withParameter(float(0, 1, { log: true })), 'steps[1].space.lr: a log range needs low > 0'],
  [withParameter(float(2, 1)), 'steps[1].space.lr: low (2) is above high (1)'],
  [withParameter(float(1, 2, { log: true, step: 0.1 })), 'a log range cannot have a step'],
  [withParameter(float(1, 2, { log: true, around: 0.1 })), 'around does not work on a log range'],
  [withParameter(float(1, 2, { around: 0.1 })), 'no best value to search around'],
  [withParameter(int(0.5, 2)), 'an int range needs a whole number'],
  [withParameter(float('0', 1)), 'steps[1].space.lr.low: must be a number, not text in quotes'],
  [
    withParameter({ type: 'float', low: 0, hihg: 1 }),
    'steps[1].space.lr.hihg: unknown key; remove it or use one of type, low, high',
  ],
  [withParameter({ type: 'real' }), 'steps[1].space.lr.type: must be "float" or "int" or "categorical"'],
  [withParameter(choice('a', 'a')), '"a" is listed twice'],
  [withParameter(float(0, 1, { when: { solver: ['sgd'] } })), '"when" names "solver"'],
  [
    withStep({ space: { a: { ...choice(1), when: { b: [1] } }, b: { ...choice(1), when: { a: [1] } } } }),
    'a cycle (a → b → a)',
  ],
  [withStep({ sampler: { kind: 'hill-climb' } }), 'steps[1].space.x: hill climbing moves in steps'],
  [
    withStep({ sampler: { kind: 'tpe', candidates: 1e6 } }),
    'steps[1].sampler.candidates: the limit is 10,000',
  ],
  [withStep({ trials: undefined }), 'steps[1].trials: nothing would end this step'],
  [withStep({ trials: 1e9 }), 'the limit is 100,000'],
  [
    withStep({ trials: undefined, sampler: { kind: 'grid' }, space: { n: int(1, 1e9) } }),
    'this grid has 1,000,000,000 points',
  ],
  [file({ objective: { formula: 'x +* 2' } }), 'objective.formula: line 1, column 4'],
  [file({ directions: ['minimise'] }), 'directions[0]: must be "minimize" or "maximize"'],
  [file({ version: '1' }), 'without quotes'],
  [file({ version: 2, novelty: true }), 'newer Parzen Playground'],
  [file({ steps: [] }), 'add at least one step'],
  [file({ trials: [{ ...trial, number: 1 }] }), 'trials[0].number'],
  [file({ trials: [{ ...trial, values: [1, 2] }] }), 'trials[0].values: a complete trial needs 1 value'],
  [[], 'must be an object'],
])('refuses with the path and the fix: %#', (input, message) => {
  expect(() => parseExperiment(input)).toThrow(message);
});

test('any string names a parameter, through a run and a file', async () => {
  const names = ['__proto__', 'constructor', 'lambda', 'model.lr', ''];
  const space = Object.fromEntries(names.map((name) => [name, float(0, 1)]));
  const study = await run(
    parseExperiment(
      file({
        steps: [
          { trials: 15, space },
          { trials: 3, space: {} },
        ],
      }),
    ),
    () => 1,
  );
  for (const { params } of study.trials) expect(Object.keys(params).sort()).toEqual(names.toSorted());
  expect(JSON.stringify(experimentFromJson(experimentToJson(study)).trials)).toBe(
    JSON.stringify(study.trials),
  );
});
