import { type Delta, withDelta } from '../experiment/delta.ts';
import type { Experiment } from '../experiment/experiment.ts';

// Each worker has a module of its own, so this is one worker's copy.
let mirrored: Experiment | undefined;

/** Expose this from a worker, so that the page need not send every trial with every question. */
export function sync(delta: Delta): void {
  mirrored = withDelta(mirrored?.trials ?? [], delta);
}

/** For an experiment that this worker made and has handed to the page; see `ExperimentWorker.making`. */
export function adopt(experiment: Experiment): void {
  mirrored = experiment;
}

/** The same object until the page's experiment changes, so it can key a cache. */
export function current(): Experiment {
  if (!mirrored) throw new Error('The worker was asked before it was sent an experiment.');
  return mirrored;
}
