import { InputError } from '../../core/errors.ts';
import { firstTrialOf } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { loadObjective } from '../../objectives/registry.ts';
import { type Audit, isInDoubt, mayReplay, NOTHING_KNOWN } from './known.ts';
import { digestOf, replayStep, sameTrial } from './replay.ts';
import { auditBySeal } from './seal.ts';

/** The trials of step `index` from number `start` to before `end`. */
export interface Piece {
  index: number;
  start: number;
  end: number;
}

async function auditPiece(
  experiment: Experiment,
  { index, start, end }: Piece,
  outOfTime: () => boolean,
): Promise<{ count: number; finished: boolean }> {
  const agreeing = new Set<number>();
  let [differs, finished] = [false, true];
  try {
    await replayStep(experiment, await loadObjective(experiment), {
      index,
      count: end - firstTrialOf(experiment.trials, index),
      before: experiment.trials.slice(0, start),
      onChange: (_, trial) => {
        if (!trial || trial.state === 'running') return;
        if (sameTrial(trial, experiment.trials[trial.number])) agreeing.add(trial.number);
        else differs = true;
      },
      shouldStop: () => {
        if (!differs && agreeing.size > 0 && outOfTime()) finished = false;
        return differs || !finished;
      },
    });
  } catch (error) {
    // A step that cannot run again, such as one whose formula has an unknown name, has its trials travel.
    if (!(error instanceof InputError)) throw error;
  }
  let count = 0;
  while (agreeing.has(start + count)) count++;
  return { count, finished };
}

/** How many of the piece's first trials a replay gives back, going on from the stored trials before it. */
export async function agreeingIn(experiment: Experiment, piece: Piece): Promise<number> {
  return (await auditPiece(experiment, piece, () => false)).count;
}

/**
 * A trial depends only on those before it, which are all at hand. So unlike a run, an audit can be done in pieces of
 * at most `size` trials, in any order. The latest come first, since they take longest.
 */
export function piecesOf(experiment: Experiment, size: number): Piece[] {
  const pieces: Piece[] = [];
  for (const [index, step] of experiment.steps.entries()) {
    if (!mayReplay(experiment, step)) continue;
    const last = firstTrialOf(experiment.trials, index + 1);
    for (let start = firstTrialOf(experiment.trials, index); start < last; start += size)
      pieces.push({ index, start, end: Math.min(start + size, last) });
  }
  return pieces.reverse();
}

/** `agreeing` has the answer of `agreeingIn` for each of the pieces. */
export function joinedAudit(
  experiment: Experiment,
  pieces: readonly Piece[],
  agreeing: readonly number[],
): Audit {
  const replayed = experiment.steps.map(() => 0);
  for (const [at, { index, start }] of [...pieces.entries()].reverse())
    if (start === firstTrialOf(experiment.trials, index) + replayed[index]) replayed[index] += agreeing[at];
  return { experiment, replayed, digest: digestOf(experiment.trials) };
}

/** Replays what is not `known` of the steps, and compares. */
export async function auditTrials(
  experiment: Experiment,
  known = NOTHING_KNOWN,
  outOfTime: () => boolean = () => false,
): Promise<Audit> {
  const bySeal = known === NOTHING_KNOWN && auditBySeal(experiment);
  if (bySeal) return bySeal;
  const replayed: number[] = [];
  for (const index of experiment.steps.keys()) {
    const before = known.counts[index] ?? 0;
    const [first, end] = [index, index + 1].map((step) => firstTrialOf(experiment.trials, step));
    const { count, finished } = isInDoubt(experiment, known, index)
      ? await auditPiece(experiment, { index, start: first + before, end }, outOfTime)
      : { count: 0, finished: true };
    replayed.push(before + count);
    if (!finished) return { experiment, replayed };
  }
  return { experiment, replayed, digest: known.digest ?? digestOf(experiment.trials) };
}
