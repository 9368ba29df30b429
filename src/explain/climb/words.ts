import { counted, formatParams } from '../../core/format.ts';
import type { ClimbDecision } from '../../core/samplers/hill-climb/climber.ts';
import type { Study } from '../../core/study/study.ts';
import type { FormOutput } from '../forms.ts';
import { type ClimbScene, knownValue, ORIGINS } from './form.ts';

function nextMove(study: Study, scene: ClimbScene): string {
  const { path, neighbours, suggestion } = scene.overlay;
  const current = path.at(-1);
  if (!current) return 'This trial is that point.';
  const here = `${formatParams(current.params, 3)} (value ${knownValue(study, scene, current)})`;
  if (current.localOptimum) {
    const then =
      suggestion === 'exhausted'
        ? 'every point has now been tried'
        : 'this trial restarts from a random point not yet tried';
    return `No neighbour beats ${here}, so it is a local optimum, and ${then}.`;
  }
  if (current.trial === undefined)
    return `This trial evaluates that point, ${formatParams(current.params, 3)}.`;
  const unknown = neighbours.filter(({ trial }) => trial === undefined).length;
  if (unknown === 0) return `It stands on ${here} and waits for a neighbour that is still running.`;
  return `It stands on ${here}, and has yet to try ${unknown} of ${counted(neighbours.length, 'neighbour')} before it can move; this trial is the first of those.`;
}

export function climbSentences(study: Study, scene: ClimbScene): string {
  const { path, origin, earlier } = scene.overlay;
  const [moves, restarts] = (['move', 'restart'] as const).map(
    (kind) => path.filter(({ arrival }) => arrival === kind).length,
  );
  const soFar =
    path.at(0)?.trial === undefined
      ? `The climb begins at ${ORIGINS[origin]}.`
      : `${earlier.length > 0 ? 'In this step the' : 'The'} climb began at ${ORIGINS[origin]}, and has made ${counted(moves, 'move')} and ${counted(restarts, 'restart')}.`;
  return `${soFar} ${nextMove(study, scene)}`;
}

export const CLIMB_OUTPUT: FormOutput<ClimbDecision, ClimbScene> = {
  text(study, scene) {
    const neighbours = scene.overlay.neighbours.map(
      (neighbour) => `  ${formatParams(neighbour.params)}: ${knownValue(study, scene, neighbour)}`,
    );
    return [climbSentences(study, scene), ...(neighbours.length > 0 ? ['Neighbours:', ...neighbours] : [])];
  },
  json: ({ decision: { form: _form, ...climb } }) => climb,
};
