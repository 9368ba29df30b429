import { expect, test } from 'vitest';
import { importStudy } from '../../src/formats/optuna/import-study.ts';
import { readTable } from '../../src/formats/table/cells.ts';
import { declareTable, proposeSpace } from '../../src/formats/table/declare.ts';
import { chosenStudy, previewTable } from '../../src/formats/table/preview.ts';

test('a table opens with the roles and ranges last chosen, whatever was previewed or opened before', () => {
  const tables = [readTable('lr,depth,loss,size\n0.1,3,0.5,70\n0.2,,0.4,80\n0.3,5,0.6,90\n')];
  const open = (roles, ranges = {}) => {
    const read = chosenStudy(tables, { roles }, 'mine');
    const space = { ...proposeSpace(read), ...ranges };
    return importStudy(declareTable(read, { directions: ['minimize'], space })).experiment;
  };
  const [byLoss, bySize] = [
    ['param', 'param', 'value', 'ignore'],
    ['param', 'ignore', 'ignore', 'value'],
  ];
  previewTable(tables, { roles: byLoss });
  expect(open(bySize).trials[2]).toMatchObject({ params: { lr: 0.3 }, values: [90] });
  open(byLoss);
  const { title, steps, trials } = open(byLoss, { lr: { type: 'float', low: 0, high: 2 } });
  expect([title, steps.at(-1).space.lr.high]).toEqual(['mine', 2]);
  expect(trials.map(({ params }) => params)).toEqual([
    { lr: 0.1, depth: 3 },
    { lr: 0.2 },
    { lr: 0.3, depth: 5 },
  ]);
});
