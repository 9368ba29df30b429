// Trials that taught the sampler nothing: repeats, those out of range, and those that never finished.

import { counted, formatCount, formatValue, trialName } from '../../core/format.ts';
import { roundestIn } from '../../core/maths.ts';
import { own } from '../../core/records.ts';
import { SAMPLER_DEFAULTS, traitsOf } from '../../core/samplers/options.ts';
import { everyPoint, latticesOf } from '../../core/samplers/points.ts';
import { latticeOf, numericLattice } from '../../core/space/lattice.ts';
import { contains, type Parameter, type Value } from '../../core/space/parameter.ts';
import { numbersIn } from '../../core/space/value.ts';
import { pointKey, valueIn } from '../../core/steps/history.ts';
import type { Study } from '../../core/study/study.ts';
import { bestTrial, type Trial } from '../../core/study/trial.ts';
import { isFromScikitLearn } from '../../experiment/experiment.ts';
import { stuckTrials } from '../../experiment/leave-out.ts';
import { pointsOf } from '../noise.ts';
import { extent } from '../statistics.ts';
import { type ComparableTrials, numbersOf, valuesOf } from './comparable-trials.ts';
import type { Finding, Fix } from './finding.ts';
import { intervalText, rangeFix } from './proposals.ts';

const LEAST_REPEAT_SHARE = 0.05;

export function hasUntriedPoint({ stage, trials }: ComparableTrials): boolean {
  const lattices = latticesOf(stage, latticeOf);
  if (lattices.size < Object.keys(stage.space).length) return true;
  const seen = new Set(trials.map(({ params }) => pointKey(stage, params)));
  for (const point of everyPoint(stage, lattices)) if (!seen.has(pointKey(stage, point))) return true;
  return false;
}

export function repeats(comparable: ComparableTrials): Finding[] {
  const { study, stage, trials } = comparable;
  // A trial that failed before it asked for anything is at no point.
  const points = pointsOf(
    study,
    study.trials.filter(({ params }) => Object.keys(params).length > 0),
  );
  const later = points.flatMap((runs) => runs.slice(1));
  // The user's own repeats are meant.
  const again = later.filter((trial) => !trial.own);
  const usable = new Set(numbersOf(trials));
  const recent = again.filter(({ number }) => usable.has(number));
  if (recent.length < Math.max(2, LEAST_REPEAT_SHARE * trials.length)) return [];
  const isOpen = hasUntriedPoint(comparable);
  const repeating = isOpen && traitsOf(stage.step.sampler).repeats && !isFromScikitLearn(study);
  const meant =
    later.length > again.length
      ? ` (not counting ${formatCount(later.length - again.length)} that you queued)`
      : '';
  const outlook = isOpen ? '' : ' These ranges have no other point.';
  return [
    {
      kind: 'repeats',
      parameter: null,
      step: stage.index,
      message: `${formatCount(again.length)} of ${counted(study.trials.length, 'trial')} repeated an earlier one exactly${meant}, so the search saw only ${counted(points.length, 'distinct point')}.${outlook}`,
      evidence: { trials: numbersOf(again).sort((a, b) => a - b) },
      mend: repeating
        ? { label: 'Use frontier, which avoids repeats', sampler: SAMPLER_DEFAULTS.frontier }
        : undefined,
    },
  ];
}

function covering(parameter: Parameter, values: Value[]): Fix | undefined {
  if (values.length === 0) return undefined;
  if (parameter.type === 'categorical') {
    const choices = [...new Set([...parameter.choices, ...values])];
    return { label: 'Restore their choices', range: { ...parameter, choices } };
  }
  const numbers = numbersIn(values);
  if (!numbers) return undefined;
  const [least, most] = extent([...numbers, parameter.low, parameter.high]);
  const step = parameter.step ?? 1;
  const outwards = (bound: number, value: number): number => {
    if (value === bound) return bound;
    const sign = Math.sign(value - bound);
    if (numericLattice(parameter)) {
      return Number((bound + sign * step * Math.ceil(Math.abs(value - bound) / step - 1e-9)).toPrecision(12));
    }
    return roundestIn(value, parameter.log ? value * 2 ** sign : value + (sign * (most - least)) / 5);
  };
  const [low, high] = [outwards(parameter.low, least), outwards(parameter.high, most)];
  return rangeFix(`Widen to ${intervalText([low, high])}`, parameter, { ...parameter, low, high });
}

export function outOfRange({
  study,
  stage,
  trials: usable,
  outOfRange: byName,
}: ComparableTrials): Finding[] {
  const every = [usable, ...byName.values()].flat();
  const inRange = new Set(numbersOf(usable));
  const best = bestTrial(every, stage.directions);
  // Stock Optuna keeps such trials in its model.
  const { usesOutOfRange } = traitsOf(stage.step.sampler);
  return [...byName].flatMap(([name, blamed]): Finding[] => {
    // A trial that is out of two ranges, or has other held values, is counted here as well.
    const isOutside = ({ params, number }: Trial): boolean => {
      const value = own(params, name);
      return (
        value !== undefined &&
        !inRange.has(number) &&
        !contains(stage.space[name], stage.restate(name, value))
      );
    };
    const trials = [...new Set([...blamed, ...study.trials.filter(isOutside)])].sort(
      (a, b) => a.number - b.number,
    );
    const values = valuesOf(trials, name);
    const [are, them] = trials.length === 1 ? ['is', 'it'] : ['are', 'them'];
    const result = usesOutOfRange ? '' : `, so the sampler cannot learn from ${them}`;
    const cause = values.length === 0 ? `for lack of a value or a default for ${name}` : `because of ${name}`;
    const isBestOut = best !== undefined && trials.includes(best);
    const shutOut = isBestOut ? valueIn(best, name, stage.defaults) : undefined;
    const staysHeld =
      shutOut !== undefined && stage.step.hold === 'best' && shutOut === own(stage.defaults, name);
    const outlook = staysHeld
      ? ` No value in range has beaten the default, ${formatValue(shutOut)}, so later steps hold that.`
      : isBestOut
        ? ` The best is ${trials.length > 1 ? 'among them' : 'that one'}: ${trialName(best)}.`
        : '';
    return [
      {
        kind: 'out-of-range',
        parameter: name,
        step: stage.index,
        message: `${formatCount(trials.length)} of ${counted(study.trials.length, 'trial')} ${are} out of range ${cause}${result}.${outlook}`,
        evidence: { trials: numbersOf(trials) },
        // Narrowing is usually meant, so undoing it is offered only where it shut out the best trial.
        mend: isBestOut && !staysHeld ? covering(stage.space[name], values) : undefined,
      },
    ];
  });
}

/** A live run has only its newest `workers` trials running, and none in a step that has ended. */
export function stuckRunning(study: Study, step: number, isFollowed: boolean): Finding[] {
  const { steps, trials } = study;
  const running = trials.filter(
    (trial) => trial.state === 'running' && !trial.own && steps[trial.step].ended !== 'imported',
  );
  const isLive = ({ step, number }: Trial): boolean =>
    !steps[step].ended && number >= trials.length - steps[step].workers;
  // A study that is opened once may be running too. Without times, a trial is late once a later one has ended.
  const isTimed = trials.some(({ started, seconds }) => started && seconds);
  const lastEnded = trials.findLastIndex(({ state }) => state !== 'running');
  const unfinished = stuckTrials(study, isFollowed || isTimed);
  const imported = unfinished.some(({ number }) => isTimed || number < lastEnded) ? unfinished : [];
  if (imported.length === 0 && running.every(isLive)) return [];
  const stuck = imported.length > 0 ? imported : running;
  const them = stuck.length === 1 ? 'it' : 'them';
  const others = trials.filter(({ state }) => state === 'running').length - stuck.length;
  const aside = others > 0 ? ` (not counting ${formatCount(others)} that may yet)` : '';
  return [
    {
      kind: 'stuck-running',
      parameter: null,
      step,
      message: `${counted(stuck.length, 'trial')} never finished${aside}, and a sampler may keep away from ${them} as if still running.`,
      evidence: { trials: numbersOf(stuck) },
      // Our own are evaluated again when the run resumes, and a followed study is its storage's to change.
      mend:
        imported.length > 0 && !isFollowed
          ? {
              label: `Leave ${them} out`,
              leaveOut: 'running',
              caution: 'Every running trial is removed, and later trials are renumbered.',
            }
          : undefined,
    },
  ];
}
