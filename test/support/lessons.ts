import { expect } from 'vitest';
import { raceOfPlans } from '../../src/analysis/race/race.ts';
import { summarise } from '../../src/analysis/race/summary.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { editStepAt } from '../../src/experiment/edits.ts';
import { raceFacts } from '../../src/lessons/facts/picture-facts.ts';
import { runFacts } from '../../src/lessons/facts/run-facts.ts';
import { lessonWithId } from '../../src/lessons/lookup.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { runRace } from './races.ts';

export const stagesOf = (id) => lessonWithId(id).stages;

export const run = async (experiment, seed = experiment.seed) =>
  runStudy({ ...experiment, seed }, await loadObjective(experiment));

/** Each variant's run, in order. */
export const runVariants = (stage, seed = undefined) =>
  Promise.all(stage.variants.map(({ experiment }) => run(experiment, seed)));

/** One fact about the next decision, or the one that `subject` names. */
export const fact = (study, name, subject = {}) =>
  runFacts(study, { cursor: study.trials.length, ...subject }, [name]).get(name);

export async function overSeeds(count, measure) {
  const results = [];
  for (let seed = 0; seed < count; seed++) results.push(await measure(seed));
  return results;
}

export const shareOf = (items, test) => items.filter(test).length / items.length;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const valuesOf = ({ trials }) => trials.map(({ values }) => values[0]);

export const bestOf = (study) => Math.min(...valuesOf(study));

/** What dragging a wall does. */
export const withWall = (study, name, bound) =>
  editStepAt(study, study.trials.length, (step) => ({
    ...step,
    space: { ...step.space, [name]: { ...step.space[name], ...bound } },
  }));

/** The stage's race, with the wins that the lesson quotes checked against a count of its own. */
export async function raceOf(stage) {
  const race = raceOfPlans(stage.variants, stage.seeds, stage.epochs);
  const runs = await runRace(race);
  const bests = runs.map((own) => own.map(({ best }) => best));
  const wins = bests.map(
    (own) => own.filter((best, seed) => bests.every((other) => other === own || best < other[seed])).length,
  );
  const told = raceFacts(race, runs);
  expect(stage.variants.map(({ name }) => told.get(`wins:${name}`))).toEqual(wins);
  return { bests, wins, told, headline: summarise(race, runs).verdict.headline };
}
