import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { toJson } from '../../src/core/format.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { unrun } from '../../src/core/study/study.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { linkTo } from '../../src/formats/link/write.ts';
import { openLink } from '../support/links.ts';
import { runFormula } from './arbitraries.ts';

const FOLDER = 'test/fixtures/v1';
const frozen = (name) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const casesWith = (ending) =>
  readdirSync(FOLDER).flatMap((name) => (name.endsWith(ending) ? name.slice(0, -ending.length) : []));

// Why a trial failed may be worded better later.
const essentials = (trials) => JSON.parse(toJson(trials)).map(({ error: _, ...trial }) => trial);
const expected = (name) => essentials(JSON.parse(frozen(`${name}.json`)).trials);

test.each(casesWith('.link.txt'))('the v1 link and file "%s" open with their trials', async (name) => {
  const { experiment, warning } = await openLink(frozen(`${name}.link.txt`));
  expect(essentials(experiment.trials)).toEqual(expected(name));
  expect(warning).toBeUndefined();
  expect(essentials(experimentFromJson(frozen(`${name}.json`)).trials)).toEqual(expected(name));
});

test.each(casesWith('.plan.json').filter((name) => name !== 'frontier'))(
  'the v1 plan "%s" runs to the same trials',
  async (name) => {
    const { trials } = await runFormula(experimentFromJson(frozen(`${name}.plan.json`)));
    expect(essentials(trials)).toEqual(expected(name));
  },
);

describe('a study from before defaults were held outside their range', () => {
  const heldA = ({ trials }) => [
    ...new Set(trials.filter(({ step }) => step === 2).map(({ params }) => params.a)),
  ];
  const file = () => experimentFromJson(frozen('default-is-better.json'));

  test('resumes to its own trials, also once it has been saved again', async () => {
    const stopped = experimentFromJson(frozen('default-is-better.stopped.json'));
    for (const study of [stopped, experimentFromJson(experimentToJson(stopped))])
      expect(essentials((await runFormula(study)).trials)).toEqual(expected('default-is-better'));
    expect(heldA(file())).toEqual([0.8]);
  });

  test('is explained as it ran', () => {
    for (const { number, params } of file().trials)
      expect(explainTrial(file(), number).decision.suggestion).toEqual(params);
  });

  test('is shared again without carrying a trial', async () => {
    const { fragment, carried } = await linkTo(file());
    expect(carried).toBe(0);
    expect((await openLink(fragment)).experiment.trials).toEqual(file().trials);
  });

  test('gives way to the default as a plan with no trials, in its file and its link too', async () => {
    const { steps, trials: _, best: __, ...rest } = JSON.parse(frozen('default-is-better.json'));
    const fresh = await runFormula(parseExperiment({ ...rest, steps: steps.map(unrun) }));
    expect(heldA(fresh)).toEqual([1]);
    expect(experimentFromJson(experimentToJson(fresh))).toEqual(fresh);
    const { fragment, carried } = await linkTo(fresh);
    expect([carried, heldA((await openLink(fragment)).experiment)]).toEqual([0, [1]]);
  });

  test('gives way to the default in a step that its user adds', async () => {
    const saved = JSON.parse(frozen('default-is-better.stopped.json'));
    const steps = saved.steps.with(2, { trials: 2, space: saved.steps[2].space });
    expect(heldA(await runFormula(parseExperiment({ ...saved, steps })))).toEqual([1]);
  });
});
