// A climber's path as separate climbs, and what they have come to.

import { counted, formatParams } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { ClimbPoint, PathPoint } from '../../core/samplers/hill-climb/climber.ts';
import { contains } from '../../core/space/parameter.ts';
import type { Study } from '../../core/study/study.ts';
import { leadingTrial } from '../../core/study/trial.ts';
import { type ClimbFacts, knownValue, ORIGINS } from './form.ts';

/** The points from one start or restart. A step that begins where a climb ended carries that climb on. */
export interface Climb {
  /** What its first point is called. */
  name: string;
  points: PathPoint[];
  /** It has the best point, or this step has carried it on. */
  leads?: boolean;
}

export const hasResult = (study: Study, { roles }: ClimbFacts, { trial }: ClimbPoint): boolean =>
  trial !== undefined && roles[trial] !== 'running' && study.trials[trial].state === 'complete';

export function climbsOf(
  study: Study,
  { overlay, roles }: ClimbFacts,
): { climbs: Climb[]; best?: PathPoint } {
  const climbs: Climb[] = [];
  const points = [...overlay.earlier, ...overlay.path];
  let [climb, restarts]: [Climb | undefined, number] = [undefined, 0];
  for (const point of points) {
    const { arrival, trial } = point;
    if (arrival === 'restart') climb = undefined;
    if (arrival === 'start')
      climb = climbs.findLast((one) => trial !== undefined && one.points.at(-1)?.trial === trial);
    if (!climb) {
      const start = climbs.length > 0 ? 'new start' : 'start';
      climb = { name: arrival === 'restart' ? `restart ${++restarts}` : start, points: [] };
      climbs.push(climb);
    }
    // A climb that is carried on only to find itself still at an optimum is not the subject.
    climb.leads ||= point === overlay.path[0] && climb.points.length > 0 && !point.localOptimum;
    climb.points.push(point);
  }
  const counting = points.flatMap(({ trial }) =>
    trial === undefined || roles[trial] === 'running' || roles[trial] === 'left-out'
      ? []
      : study.trials[trial],
  );
  const leader = leadingTrial(counting, study.directions);
  const best = leader && points.find(({ trial }) => trial === leader.number);
  const leading = climbs.find((one) => best && one.points.includes(best)) ?? climb;
  if (leading) leading.leads = true;
  return { climbs, best };
}

export function climbHeadline(study: Study, facts: ClimbFacts): string {
  const { overlay, before, space, number } = facts;
  const current = overlay.path.at(-1);
  if (current?.trial === undefined) return `The climb starts at ${ORIGINS[overlay.origin]}`;
  const { climbs, best } = climbsOf(study, facts);
  const climbOf = (point: PathPoint): Climb | undefined =>
    climbs.find(({ points }) => points.includes(point));
  const isPast = ({ params }: ClimbPoint): boolean =>
    Object.entries(before).some(
      ([name, range]) => Object.hasOwn(params, name) && !contains(range, params[name]),
    );
  const reached = (point: PathPoint, verb: string): string => {
    const name = climbOf(point)?.name ?? '';
    const who = name.startsWith('restart') ? `R${name.slice(1)}` : 'The climb';
    return `${who} ${verb} ${knownValue(study, facts, point)}${isPast(point) ? ' past the old bound' : ''}`;
  };

  if (overlay.suggestion === 'exhausted')
    return `Every point has been tried${best ? `, and the best is ${knownValue(study, facts, best)}` : ''}`;
  // At the end of a run, what it found matters more than the restart that it broke off.
  if (
    best &&
    number === study.trials.length &&
    current.trial > Number(best.trial) &&
    !climbOf(current)?.points.includes(best)
  )
    return `${reached(best, 'reached')}, and no ${climbOf(best)?.name.startsWith('restart') ? 'later one' : 'restart'} beat it`;
  if (current.localOptimum) {
    if (!hasResult(study, facts, current))
      return 'Neither this point nor a neighbour has a result, so the climber restarts';
    const wall = Object.entries(current.params).find(([name, value]) => {
      const range = own(space, name);
      return range && range.type !== 'categorical' && (value === range.low) !== (value === range.high);
    });
    const value = knownValue(study, facts, current);
    return wall
      ? `Stuck at the wall ${formatParams(Object.fromEntries([wall]), 3)}, where no neighbour beats ${value}`
      : `No neighbour beats ${value}, so the climber restarts at random`;
  }
  const untried = overlay.neighbours.filter(({ trial }) => trial === undefined);
  if (untried.length === 0) return 'The climber waits for a trial that is still running';
  const beyond = isPast(current) ? undefined : untried.find(isPast);
  if (beyond)
    return `The climber can now look past the old bound, at ${formatParams({ [beyond.changed]: beyond.params[beyond.changed] }, 3)}`;
  const left = `${untried.length} of ${counted(overlay.neighbours.length, 'neighbour')} to try`;
  if (!hasResult(study, facts, current)) return `The climber has no result here, with ${left}`;
  return `${reached(current, 'has reached')}, ${isPast(current) ? 'and goes on' : `with ${left}`}`;
}
