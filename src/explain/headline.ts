// Headlines that any form may use. Each fits one line of the stage, under which the parameter is named.

import { counted, formatCount, formatNumber, formatValue, shortened, trialName } from '../core/format.ts';
import { own } from '../core/records.ts';
import { contains, reachesBeyond, type Side } from '../core/space/parameter.ts';
import type { Study } from '../core/study/study.ts';
import { bestTrial, violationOf } from '../core/study/trial.ts';
import { hasReached, type Scene } from './scene.ts';
import { are, isWhatIf } from './words.ts';

/** The selected trial's value of the parameter that is drawn. */
export function valueText({ point = {}, axis }: Scene): string | undefined {
  const value = own(point, axis.name);
  return value === undefined ? undefined : shortened(formatValue(value, 3), 32);
}

/** Where the selected trial goes, and what came of it. */
export function trialHeadline(study: Study, scene: Scene): string {
  const { number, axis } = scene;
  const [trial, value] = [study.trials.at(number), valueText(scene)];
  const tries = value === undefined ? `has no ${shortened(axis.name, 26)}` : `tries ${value}`;
  if (!trial) return `The next trial ${tries}`;
  const ends = { failed: 'fails', pruned: 'is pruned', running: 'is still running' };
  if (trial.state !== 'complete') return `${trialName(trial, 'Trial')} ${tries}, and ${ends[trial.state]}`;
  if (violationOf(trial) > 0) return `${trialName(trial, 'Trial')} ${tries}, and breaks a constraint`;
  const [result, ...others] = trial.values ?? [];
  if (others.length > 0) return `${trialName(trial, 'Trial')} ${tries}`;
  const isBest = number > 0 && bestTrial(study.trials.slice(0, number + 1), study.directions) === trial;
  return `${trialName(trial, 'Trial')} ${tries}, and scores ${formatNumber(result)}${isBest ? ': the best so far' : ''}`;
}

/** What a change of ranges has done: to the history, at the first trial after it, or to the best trial, at the end. */
export function changeHeadline(study: Study, scene: Scene): string | undefined {
  const { number, step, axis, before, space, point = {}, used, outOfRange, moves } = scene;
  const earlier = own(before, axis.name);
  const isNew = (params: typeof point): boolean =>
    earlier !== undefined && Object.hasOwn(params, axis.name) && !contains(earlier, params[axis.name]);
  const isChoice = earlier?.type === 'categorical';
  if (moves) return `The run will widen ${shortened(moves[0][0], 26)} before its next trial`;
  if (number === 0 || Object.keys(before).length === 0) return undefined;
  if (study.trials[number - 1].step === step) {
    const best = number === study.trials.length && bestTrial(study.trials, study.directions);
    if (!best || best.step !== step || !isNew(best.params)) return undefined;
    const value = shortened(formatValue(best.params[axis.name], 3), 26);
    return isChoice
      ? `The best trial has a new choice, ${value}`
      : `The best trial now lies beyond the old bound, at ${value}`;
  }
  const trials = counted(number, 'trial');
  if (used === 0) return 'No earlier trial counts here, so the search starts from scratch';
  if (used < number) {
    const left = scene.excluded.filter(({ reason }) => reason.status === 'out-of-range').length;
    return left === number - used
      ? `${formatCount(left)} of ${trials} ${are(left)} out of range now, and left out`
      : `${formatCount(used)} of ${trials} still ${used === 1 ? 'counts' : 'count'} after the change`;
  }
  const all = number === 1 ? 'The one trial still counts' : `All ${trials} still count`;
  if (outOfRange > 0) return `${all}, even the ${formatCount(outOfRange)} out of range`;
  if (!earlier || !reachesBeyond(space[axis.name], earlier) || valueText(scene) === undefined)
    return `${all} after the change`;
  const next = number < study.trials.length ? trialName(study.trials[number]) : 'the next one';
  if (isChoice) return `${all}, and ${next} takes ${isNew(point) ? 'a new' : 'an old'} choice`;
  return `${all}, and ${next} ${isNew(point) ? 'crosses the old bound' : 'keeps to the old range'}`;
}

/** What matters more than anything that a form has to say. `pressed` is a wall that the best trials press against. */
export function urgentHeadline(study: Study, scene: Scene, pressed?: Side): string | undefined {
  const { number, axis, space, suggestion, upTo, moves } = scene;
  const parameter = own(space, axis.name);
  if (number > 0 && number === study.trials.length && study.trials.every(({ state }) => state === 'failed'))
    return number === 1 ? 'The only trial so far has failed' : `All ${counted(number, 'trial')} have failed`;
  if (isWhatIf(study, scene) && hasReached(scene, 'pick') && valueText(scene) !== undefined)
    return `With these settings, trial ${number} would try ${valueText(scene)}`;
  if (pressed && !upTo && !moves && parameter && parameter.type !== 'categorical')
    return `Better values may lie beyond ${formatNumber(parameter[pressed], 7)}: drag the wall outwards`;
  return suggestion === 'exhausted' && !scene.position ? 'Every point has been tried' : undefined;
}
