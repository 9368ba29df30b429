import { withFixes } from '../analysis/findings/apply.ts';
import { findingsOf } from '../analysis/findings/findings.ts';
import { valueAt } from '../analysis/statistics.ts';
import { mapValues, own } from '../core/records.ts';
import { isParzen } from '../core/samplers/options.ts';
import { runStudy } from '../core/steps/run.ts';
import { isCheap } from '../experiment/cost.ts';
import { editStepAt, stepAt, trialsLeft } from '../experiment/edits.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { parseExperiment } from '../experiment/schema.ts';
import { loadObjective } from '../objectives/registry.ts';
import type { Facts } from './facts/facts.ts';
import { huntedRange } from './facts/hunt.ts';
import { runFacts, rungFacts } from './facts/run-facts.ts';
import { factsUsed, panelsOf, type Stage } from './lesson.ts';
import { type LearnerActions, type Setting, selectedIn, type Work } from './work.ts';

export async function ran(experiment: Experiment): Promise<Experiment> {
  return runStudy(experiment, await loadObjective(experiment));
}

/** The stage's experiment as the page opens it: run, if that is cheap. */
export async function opened({ experiment }: Stage): Promise<Experiment> {
  return isCheap(experiment, trialsLeft(experiment)) ? ran(experiment) : experiment;
}

export function factsAbout(stage: Stage, { experiment, view }: Setting): Facts {
  const wanted = factsUsed(stage).map(({ fact }) => fact);
  const selected = selectedIn({ experiment, view });
  const facts = runFacts(experiment, selected, wanted, view.parameter, view.curves);
  if (!panelsOf(stage).includes('rungs')) return facts;
  return new Map([...facts, ...rungFacts(experiment, { cursor: selected.cursor, pruner: view.prunerIf })]);
}

/** After the changes that the stage's solution makes to the experiment. */
export async function changed(start: Experiment, { solution = {} }: Stage): Promise<Experiment> {
  const { ranges, mend, run } = solution;
  const moved = ranges
    ? editStepAt(start, start.trials.length, (step) => ({
        ...step,
        space: mapValues(step.space, (range, name) => ({ ...range, ...own(ranges, name) })),
      }))
    : start;
  const aboutRanges = mend ? findingsOf(moved).filter(({ parameter }) => parameter !== null) : [];
  const fixed = parseExperiment(withFixes(moved, aboutRanges));
  return run ? ran(fixed) : fixed;
}

function evenClicks(experiment: Experiment): number[] {
  const [count, [, range]] = [trialsLeft(experiment), huntedRange(experiment)];
  return Array.from({ length: count }, (_, click) => valueAt(range, (click + 0.5) / count));
}

/** Does the stage's task: tries every variant, presses every button, and follows its `solution`. */
export async function solve(stage: Stage): Promise<Work> {
  const { experiment: plan, solution, controls } = stage;
  const variants = controls.includes('variants') ? stage.variants : [];
  const tallies: LearnerActions['tallies'] = {};
  let start = await opened(stage);
  for (const [index, variant] of variants.entries()) {
    start = await ran(variant.experiment);
    tallies[index] = [...factsAbout(stage, { experiment: start, view: stage.view })];
  }
  const experiment = await changed(start, stage);
  const shown = { ...stage.view, ...solution?.view };
  const { cursor } = selectedIn({ experiment, view: shown });
  const { sampler } = experiment.steps[stepAt(experiment, cursor)];
  const whatIf = solution?.settings && isParzen(sampler) ? { ...sampler, ...solution.settings } : undefined;
  const panels = panelsOf(stage);
  return {
    setting: {
      experiment,
      view: { ...shown, whatIf },
      variant: variants.length > 0 ? variants.length - 1 : undefined,
    },
    tallies,
    clicks: panels.includes('hunt') ? evenClicks(plan) : undefined,
    // The learner picked nothing, and no text may say that they did, unless only one pick passes the check.
    guess: panels.includes('guess')
      ? String(stage.check.find(({ fact }) => fact === 'guess')?.is ?? 'none')
      : undefined,
    raced: panels.includes('race'),
    revealed: stage.reveal !== undefined,
  };
}
