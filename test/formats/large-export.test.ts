import { expect, test } from 'vitest';
import { toPython } from '../../src/formats/python/to-python.ts';
import { trialsToCsv } from '../../src/formats/table/write.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

test('the table and the script of a large study have every trial once', () => {
  const names = Array.from({ length: 20 }, (_, index) => `x${index}`);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
  const values = [...Array(18_000).keys()];
  const study = {
    ...experiment([{ space: each(float(0, 1)), trials: values.length }]),
    trials: completeTrials(values.map((value) => [each(0.5), value])),
  };
  const rows = trialsToCsv(study).trim().split('\n').slice(1);
  expect(rows.map((row) => Number(row.split(',')[1]))).toEqual(values);
  expect(toPython(study).match(/^ {4}\{"step": 0, "state": "COMPLETE", .*\},$/gm)).toHaveLength(
    values.length,
  );
});
