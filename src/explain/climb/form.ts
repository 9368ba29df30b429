// The decision of a hill climber: the path so far, and the neighbours of the point that it stands on.

import { counted, formatNumber, formatParams } from '../../core/format.ts';
import type { ClimbDecision, ClimbPoint } from '../../core/samplers/hill-climb/climber.ts';
import type { Study } from '../../core/study/study.ts';
import type { Form, FormOutput } from '../forms.ts';
import { plainRoles } from '../roles.ts';
import type { DecisionFacts, Scene } from '../scene.ts';

export interface ClimbScene extends Scene {
  form: 'climb';
  /** The whole decision, since the map draws all of it. */
  overlay: ClimbDecision;
}

/** A point's value as the climber knew it then: "?" until it has been evaluated. */
export function knownValue(study: Study, { roles }: DecisionFacts, { trial }: ClimbPoint): string {
  if (trial === undefined) return '?';
  if (roles[trial] === 'running') return '…';
  const { state, values } = study.trials[trial];
  return state === 'complete' && values ? formatNumber(values[0], 3) : state;
}

const ORIGINS = { given: 'the chosen start', best: 'the best earlier trial', random: 'a random point' };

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
  const { path, origin } = scene.overlay;
  const [moves, restarts] = (['move', 'restart'] as const).map(
    (kind) => path.filter(({ arrival }) => arrival === kind).length,
  );
  const soFar =
    path.at(0)?.trial === undefined
      ? `The climb begins at ${ORIGINS[origin]}.`
      : `The climb began at ${ORIGINS[origin]}, and has made ${counted(moves, 'move')} and ${counted(restarts, 'restart')}.`;
  return `${soFar} ${nextMove(study, scene)}`;
}

const OUTPUT: FormOutput<ClimbDecision, ClimbScene> = {
  text(study, scene) {
    const neighbours = scene.overlay.neighbours.map(
      (neighbour) => `  ${formatParams(neighbour.params)}: ${knownValue(study, scene, neighbour)}`,
    );
    return [climbSentences(study, scene), ...(neighbours.length > 0 ? ['Neighbours:', ...neighbours] : [])];
  },
  json: ({ decision: { form: _form, ...climb } }) => climb,
};

export const CLIMB: Form<ClimbDecision, ClimbScene> = {
  roles: plainRoles,
  scene: (common, { decision }) => ({
    ...common,
    form: 'climb',
    overlay: decision,
    position: decision.path.at(-1)?.params,
  }),
  layers: [],
  output: async () => OUTPUT,
};
