// Commit c1f2c49 wrote these files, links and this Optuna journal. Between them they use the keys that it added.

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { payloadOf } from '../../e2e/sharing/command.ts';
import { divertTo } from '../../src/cli/terminal.ts';
import { exactText } from '../../src/core/format.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { proposalOf } from '../../src/core/steps/sampled.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { openLink } from '../support/links.ts';
import { readExperiment } from '../support/quiet-input.ts';

const FOLDER = 'test/fixtures/v1-c1f2c49';
const frozen = (name) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const CASES = readdirSync(FOLDER).flatMap((name) => /^(.*)\.link\.txt$/.exec(name)?.[1] ?? []);
const written = (experiment) => JSON.parse(experimentToJson(experiment));

divertTo(() => {});

test.each(CASES)('the file "%s" opens with every key', (name) => {
  const text = frozen(`${name}.json`);
  expect(written(experimentFromJson(text))).toMatchObject(JSON.parse(text));
});

test.each(CASES)('the link "%s" opens with its plan, its trials and its view', async (name) => {
  const link = frozen(`${name}.link.txt`).trim();
  const { experiment, viewState, warning } = await openLink(link);
  const sent = payloadOf(link);
  // A link never had what the user's code printed.
  const trials = JSON.parse(frozen(`${name}.json`)).trials.map(({ error: _, ...trial }) => trial);
  expect(written(experiment)).toMatchObject({ ...sent.experiment, trials });
  expect(viewState).toMatchObject(sent.place);
  expect(warning).toBeUndefined();
});

test('a float that was saved as 1 is still 1, and a list that was saved as text is still text', () => {
  const { space } = experimentFromJson(frozen('sampled.json')).steps[0];
  expect(space.max_features.choices).toEqual([0.5, 1, 'sqrt']);
  expect(space.layers.choices).toEqual(['[64]', '[64,64]']);
});

test("the sampler's records in an Optuna study still give each decision, now with the floats and tuples", async () => {
  const study = await readExperiment(`${FOLDER}/sampled.log`, {});
  const before = JSON.parse(frozen('sampled.json'));
  expect(study.trials.map(({ step }) => step)).toEqual(before.trials.map(({ step }) => step));
  for (const { space } of study.steps) {
    expect(space.max_features.choices.map(exactText)).toEqual(['0.5', '1.0', '"sqrt"']);
    expect(space.layers.choices.map(exactText)).toEqual(['(64,)', '(64, 64)']);
  }
  const differences = ({ sampled }) => [Object.keys(sampled.proposed ?? {}), sampled.added, sampled.seed];
  expect(study.trials.map(differences)).toEqual(before.trials.map(differences));
  for (const trial of study.trials.slice(1).filter(({ own }) => !own))
    expect(explainTrial(study, trial.number).decision.suggestion).toEqual(proposalOf(trial));
});
