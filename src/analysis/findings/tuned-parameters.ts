import { formatValue, listed } from '../../core/format.ts';
import { evenSample } from '../../core/maths.ts';
import {
  type Condition,
  isSinglePoint,
  type NumericParameter,
  type Parameter,
} from '../../core/space/parameter.ts';
import { hasResult, type Trial } from '../../core/study/trial.ts';
import { evidentLosses } from '../losses.ts';
import { type Survey, valuesOf } from './comparable-trials.ts';
import { effectModelOf, type Model } from './effects/effect-model.ts';

/** The trials in which some parameters are active together: all of them, for those without a condition. */
export interface Branch {
  when?: Condition;
  trials: Trial[];
  /** Those of them that tell of a result. */
  informative: Trial[];
  /** One for each objective; none where the trials are too few. */
  models: Model[];
}

/** One parameter, with everything known about it. */
export interface Subject<P extends Parameter = Parameter> extends Branch {
  name: string;
  parameter: P;
  survey: Survey;
  /** How many results it takes before silence about it means anything. */
  needed: number;
}

/** Each model takes time, so smaller branches than these share the model of all trials. */
const MOST_BRANCHES = 8;

/** Goes by how many parameters vary within a trial. The rules' rates were measured from 30 trials up, with up to 10. */
function resultsNeeded(trials: readonly Trial[], { stage }: Survey): number {
  const sample = evenSample(trials, 50);
  const tuned = stage.slots.filter((slot) => 'parameter' in slot && !isSinglePoint(slot.parameter));
  const values = tuned.map(({ name }) => valuesOf(sample, name));
  const varied = values.filter((some) => some.length < 5 || new Set(some).size > 1);
  const count = Math.max(Math.round(varied.flat().length / sample.length) || tuned.length, 1);
  return Math.max(Math.min(5 + 5 * count, 30), 3 * count);
}

export function subjectsOf(survey: Survey): Subject[] {
  const { stage, judged } = survey;
  if (judged.length === 0) return [];
  const results = survey.trials.filter(hasResult);
  const losses = stage.directions.map((_, objective) => evidentLosses(results, stage.directions, objective));
  const modelsOf = (trials: Trial[]): Model[] =>
    losses.flatMap((each, objective) => effectModelOf(stage, trials, each, objective) ?? []);

  const groups = new Map<string, Survey['judged']>();
  for (const entry of judged) {
    const key = JSON.stringify(entry[1].when ?? {});
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  const branches = [...groups.values()]
    .map((members) => {
      const { when } = members[0][1];
      const isIn = ({ params }: Trial): boolean => members.some(([name]) => Object.hasOwn(params, name));
      return { members, when, trials: when ? survey.trials.filter(isIn) : survey.trials };
    })
    .sort((a, b) => b.trials.length - a.trials.length);
  let shared: Model[] | undefined;
  return branches.flatMap(({ members, when, trials }, rank) => {
    const isOwn = when && rank <= MOST_BRANCHES;
    if (!isOwn) shared ??= modelsOf(survey.trials);
    const models = (isOwn ? undefined : shared) ?? modelsOf(trials);
    const informative = trials.filter((trial) => losses[0](trial) !== undefined);
    const branch = { when, trials, informative, models, needed: resultsNeeded(trials, survey) };
    return members.map(([name, parameter]) => ({ name, parameter, survey, ...branch }));
  });
}

/** Whether other parameters exist only under some of its values. */
export function isParent({ name, survey }: Subject): boolean {
  return survey.stage.slots.some(({ when }) => when && Object.hasOwn(when, name));
}

export function hasFixedRange(subject: Subject): subject is Subject<NumericParameter> {
  return subject.parameter.type !== 'categorical' && !subject.parameter.moving;
}

/** " with model = rf", or nothing without a condition. */
export function branchWords({ when = {} }: Pick<Branch, 'when'>): string {
  const parts = Object.entries(when).map(
    ([parent, values]) => `${parent} = ${values.map((value) => formatValue(value)).join(' or ')}`,
  );
  return parts.length > 0 ? ` with ${listed(parts)}` : '';
}
