// Finding out what a link may leave out takes as long as the run did. A run that began with no trials knows already,
// and says so with a seal: a digest of its plan and its trials, which any later change to either breaks.

import { toJson } from '../../core/format.ts';
import { sum } from '../../core/maths.ts';
import { trialsOfStep } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { hexDigest } from '../digest.ts';
import { type Audit, mayReplay, recipe, setting } from './known.ts';
import { digestOf, recordsOf } from './replay.ts';

const SEAL_DIGITS = 16;

/** Fewer are replayed in a moment, so their file stays plain. */
const LEAST_SEALED = 1000;

const replayableCounts = (experiment: Experiment): number[] =>
  experiment.steps.map((step, index) =>
    mayReplay(experiment, step) ? trialsOfStep(experiment.trials, index).length : 0,
  );

function sealOf(experiment: Experiment, digest: string): string {
  const { steps, trials } = experiment;
  const plan = [setting(experiment), steps.map(recipe), replayableCounts(experiment)];
  return hexDigest(toJson([plan, digest, trials.map(recordsOf)]), SEAL_DIGITS);
}

/** Only for an experiment whose trials were all made by one run of its plan. */
export function sealed(experiment: Experiment): Experiment {
  if (sum(replayableCounts(experiment)) < LEAST_SEALED) return experiment;
  return { ...experiment, seal: sealOf(experiment, digestOf(experiment.trials)) };
}

/** What replaying it would show, if its seal is unbroken. */
export function auditBySeal(experiment: Experiment): Audit | undefined {
  if (experiment.seal === undefined) return undefined;
  const digest = digestOf(experiment.trials);
  if (experiment.seal !== sealOf(experiment, digest)) return undefined;
  return { experiment, replayed: replayableCounts(experiment), digest };
}
