import { mapValues, own } from '../core/records.ts';
import type { NumericParameter, Side, Space } from '../core/space/parameter.ts';
import { parameterProblem } from '../core/space/problems.ts';
import { outwardsOf, SIDES } from '../core/space/reach.ts';
import { stageOf } from '../core/steps/stage.ts';
import { plannedSpace, type Step } from '../core/study/study.ts';
import { isSame } from './compare.ts';
import { stepReached } from './edits.ts';
import type { Experiment } from './experiment.ts';
import { changeStep } from './plan-edits.ts';

function numericIn(space: Space, name: string): NumericParameter | undefined {
  const range = own(space, name);
  return range?.type === 'categorical' ? undefined : range;
}

/** One step in place of two in a row that differ only in their number of trials. */
function joined(steps: Step[], index: number): Step[] {
  const [first, second] = steps.slice(index, index + 2);
  if (first?.trials === undefined || second?.trials === undefined) return steps;
  if (!isSame({ ...second, name: second.name ?? first.name, trials: first.trials }, first)) return steps;
  return joined(steps.toSpliced(index, 2, { ...first, trials: first.trials + second.trials }), index);
}

/**
 * Takes back the move that began step `index`. The old bounds become limits in that step and in those after it, or
 * the run would only move them again. A wider bound that the user wrote into a later step stays.
 */
export function withMoveUndone(experiment: Experiment, index: number): Experiment {
  const { steps } = experiment;
  const after = stageOf(experiment, index).space;
  const before = steps[index].widenedFrom
    ? stageOf(
        { ...experiment, steps: steps.with(index, { ...steps[index], space: plannedSpace(steps[index]) }) },
        index,
      ).space
    : stageOf(experiment, index - 1).space;
  const movedSteps = steps.slice(index).filter(({ widened }) => widened !== undefined);

  function limited(range: NumericParameter, name: string, side: Side): NumericParameter {
    const [old, moved] = [before, after].map((space) => numericIn(space, name)?.[side]);
    if (old === undefined || moved === undefined || old === moved) return range;
    const isBeyond = (bound: number): boolean => outwardsOf(side) * (bound - old) > 0;
    const isFromMove = movedSteps.some(({ space }) => numericIn(space, name)?.[side] === range[side]);
    if (isBeyond(range[side]) && !isFromMove && range.around === undefined) return range;
    const [min, max] = range.limits ?? [null, null];
    const stated = side === 'low' ? min : max;
    const limit = stated === null || isBeyond(stated) ? old : stated;
    const restored: NumericParameter = {
      ...range,
      [side]: isBeyond(range[side]) ? old : range[side],
      limits: side === 'low' ? [limit, max] : [min, limit],
    };
    return parameterProblem(restored) ? range : restored;
  }
  const withLimits = (step: Step): Step => ({
    ...step,
    space: mapValues(step.space, (range, name) =>
      range.type === 'categorical' ? range : SIDES.reduce((one, side) => limited(one, name, side), range),
    ),
  });

  const undone = changeStep(experiment, index, withLimits);
  const firstUnrun = stepReached(undone) + 1;
  const later = undone.steps.map((step, place) =>
    place >= Math.max(index, firstUnrun) ? withLimits(step) : step,
  );
  return { ...undone, steps: joined(later, Math.max(index, firstUnrun)) };
}
