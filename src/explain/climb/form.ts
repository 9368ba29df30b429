// The decision of a hill climber: the path so far, and the neighbours of the point that it stands on.

import { formatNumber } from '../../core/format.ts';
import { recent } from '../../core/recent.ts';
import { perObject } from '../../core/records.ts';
import {
  type ClimbDecision,
  Climber,
  type ClimbPoint,
  type PathPoint,
} from '../../core/samplers/hill-climb/climber.ts';
import { isClimb } from '../../core/samplers/hill-climb/definition.ts';
import type { Study } from '../../core/study/study.ts';
import { type Trial, violationOf } from '../../core/study/trial.ts';
import type { Explained, Form } from '../forms.ts';
import { plainRoles } from '../roles.ts';
import type { DecisionFacts, Scene } from '../scene.ts';

export interface ClimbScene extends Scene {
  form: 'climb';
  /** The whole decision, since the map draws all of it. */
  overlay: ClimbDecision & {
    /** The paths of the steps that led up to this one. */
    earlier: PathPoint[];
    /** So many tell the climber's value from its neighbours'. */
    digits: number;
  };
}

export type ClimbFacts = DecisionFacts & Pick<ClimbScene, 'overlay'>;

export const ORIGINS = {
  given: 'the chosen start',
  best: 'the best earlier trial',
  random: 'a random point',
};

/** A point's value as the climber knew it then: "?" until it has been evaluated. */
export function knownValue(study: Study, { roles, overlay }: ClimbFacts, { trial }: ClimbPoint): string {
  if (trial === undefined) return '?';
  if (roles[trial] === 'running') return '…';
  const { state, values } = study.trials[trial];
  if (state !== 'complete' || !values) return state;
  return `${formatNumber(values[0], overlay.digits)}${violationOf(study.trials[trial]) > 0 ? ' (infeasible)' : ''}`;
}

const MOST_DIGITS = 8;

function digitsFor({ seen, decision }: Explained<ClimbDecision>): number {
  const [here, ...others] = [...decision.path.slice(-1), ...decision.neighbours].map(
    ({ trial }) => seen[trial ?? -1]?.values?.[0] ?? Number.NaN,
  );
  // Values that differ only by rounding error are the same.
  const apart = (digits: number): number =>
    others.filter((other) => other.toPrecision(digits) !== here.toPrecision(digits)).length;
  let digits = 3;
  while (apart(digits) < apart(MOST_DIGITS)) digits++;
  return digits;
}

/** To find a step's path is to read all the trials up to its end. This bounds the reading for one scene. */
const MOST_TRIALS_READ = 20_000;

/** By the last trial before this step. Each frame of a drag asks again. */
const keptPaths = perObject((_: Trial) => recent<PathPoint[]>(1));

/** The paths of the climbing steps just before this one, in order. */
function earlierPaths({ stage, seen }: Explained<ClimbDecision>): PathPoint[] {
  const history = seen.slice(0, stage.firstTrial);
  const last = history.at(-1);
  if (!last) return [];
  const results = history.map(({ state, values, constraints }) => [state, values, constraints]);
  return keptPaths(last)(JSON.stringify([stage.directions, results]), () => {
    const paths: PathPoint[][] = [];
    for (let end = history.length, read = 0; end > 0 && read < MOST_TRIALS_READ; read += history.length) {
      const earlier = stage.earlierStage(history[end - 1].step);
      const { sampler, ended } = earlier.step;
      if (!isClimb(sampler) || ended === 'imported') break;
      paths.unshift(
        new Climber(earlier, sampler.start, sampler.perDecade).pathThrough(history.slice(0, end)),
      );
      end = earlier.firstTrial;
    }
    return paths.flat();
  });
}

export const CLIMB: Form<ClimbDecision, ClimbScene> = {
  roles: plainRoles,
  scene: (common, explanation) => ({
    ...common,
    form: 'climb',
    overlay: { ...explanation.decision, earlier: earlierPaths(explanation), digits: digitsFor(explanation) },
    position: explanation.decision.path.at(-1)?.params,
  }),
  layers: [],
  output: async () => (await import('./words.ts')).CLIMB_OUTPUT,
};
