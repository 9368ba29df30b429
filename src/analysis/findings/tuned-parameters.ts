import { formatValue, listed } from '../../core/format.ts';
import { evenSample } from '../../core/maths.ts';
import { groupedBy } from '../../core/records.ts';
import { isSinglePoint, type NumericParameter, type Parameter } from '../../core/space/parameter.ts';
import { hasResult, type Trial } from '../../core/study/trial.ts';
import { evidentLosses } from '../losses.ts';
import { type ComparableTrials, valuesOf } from './comparable-trials.ts';
import { effectModelOf, type Model } from './effects/effect-model.ts';

/** One parameter, with everything known about it. Parameters under one condition share their trials and models. */
export interface TunedParameter<P extends Parameter = Parameter> {
  name: string;
  parameter: P;
  comparable: ComparableTrials;
  /** The trials in which its branch is active: all of them, if it has no condition. */
  trials: Trial[];
  /** Those of them that tell of a result. */
  informative: Trial[];
  /** One for each objective; none where the trials are too few. */
  models: Model[];
  /** How many results it takes before silence about it means anything. */
  needed: number;
}

/** Each model takes time, so smaller branches than these share the model of all trials. */
const MOST_BRANCHES = 8;

/** Goes by how many parameters vary within a trial. The rules' rates were measured from 30 trials up, with up to 10. */
function resultsNeeded(trials: readonly Trial[], { stage }: ComparableTrials): number {
  const sample = evenSample(trials, 50);
  const free = stage.slots.filter((slot) => 'parameter' in slot && !isSinglePoint(slot.parameter));
  const values = free.map(({ name }) => valuesOf(sample, name));
  const varied = values.filter((some) => some.length < 5 || new Set(some).size > 1);
  const count = Math.max(Math.round(varied.flat().length / sample.length) || free.length, 1);
  return Math.max(Math.min(5 + 5 * count, 30), 3 * count);
}

export function tunedParameters(comparable: ComparableTrials): TunedParameter[] {
  const { stage, judged } = comparable;
  if (judged.length === 0) return [];
  const results = comparable.trials.filter(hasResult);
  const losses = stage.directions.map((_, objective) => evidentLosses(results, stage.directions, objective));
  const modelsOf = (trials: Trial[]): Model[] =>
    losses.flatMap((each, objective) => effectModelOf(stage, trials, each, objective) ?? []);

  const groups = groupedBy(judged, ([, { when = {} }]) => JSON.stringify(when));
  const branches = [...groups.values()]
    .map((members) => {
      const { when } = members[0][1];
      const isIn = ({ params }: Trial): boolean => members.some(([name]) => Object.hasOwn(params, name));
      return { members, when, trials: when ? comparable.trials.filter(isIn) : comparable.trials };
    })
    .sort((a, b) => b.trials.length - a.trials.length);
  let shared: Model[] | undefined;
  return branches.flatMap(({ members, when, trials }, rank) => {
    const isOwn = when && rank <= MOST_BRANCHES;
    if (!isOwn) shared ??= modelsOf(comparable.trials);
    const models = (isOwn ? undefined : shared) ?? modelsOf(trials);
    const informative = trials.filter((trial) => losses[0](trial) !== undefined);
    const branch = { trials, informative, models, needed: resultsNeeded(trials, comparable) };
    return members.map(([name, parameter]) => ({ name, parameter, comparable, ...branch }));
  });
}

/** Whether other parameters exist only under some of its values. */
export function isParent({ name, comparable }: TunedParameter): boolean {
  return comparable.stage.slots.some(({ when }) => when && Object.hasOwn(when, name));
}

export function hasFixedRange(tuned: TunedParameter): tuned is TunedParameter<NumericParameter> {
  return tuned.parameter.type !== 'categorical' && !tuned.parameter.moving;
}

/** " with model = rf", or nothing without a condition. */
export function branchWords({ parameter: { when = {} } }: TunedParameter): string {
  const parts = Object.entries(when).map(
    ([parent, values]) => `${parent} = ${values.map((value) => formatValue(value)).join(' or ')}`,
  );
  return parts.length > 0 ? ` with ${listed(parts)}` : '';
}
