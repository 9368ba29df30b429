// The decision of CMA-ES: the last generation in order of rank, and the cloud that the next one is drawn from.

import { plainRole, stateRole } from '../../analysis/roles.ts';
import { axisOver, numbersAt } from '../../core/samplers/cma-es/frame.ts';
import type { CmaDecision, Distribution } from '../../core/samplers/cma-es/sampler.ts';
import { standingOf } from '../../core/steps/history.ts';
import type { Explained, Form } from '../forms.ts';
import { assignRoles, type TrialRoles } from '../roles.ts';
import type { Phase, Scene } from '../scene.ts';

export interface CmaScene extends Scene {
  form: 'cma';
  /** The whole decision, since the map draws all of it, and how far it has been built up. */
  overlay: CmaDecision & Pick<Scene, 'upTo'>;
}

export const CMA_PHASES: Record<Phase, string> = {
  split: 'rank',
  fit: 'move',
  draw: 'stretch',
  pick: 'draw',
};

export const centreOf = ({ axes, mean }: Distribution): Record<string, number> =>
  numbersAt(
    axes.map(({ name, range }) => axisOver(name, range)),
    mean,
  );

export const chosenOf = ({ last }: CmaDecision): number[] =>
  last?.ranked.filter((_, rank) => last.weights[rank] > 0) ?? [];

/** Whether no generation of this cloud has been ranked yet. `last` is then from before it began. */
export const isNewborn = ({ last, since }: CmaDecision): boolean => !last || last.ranked[0] < since;

function roles({ stage, seen, decision }: Explained<CmaDecision>): TrialRoles {
  const [ranked, chosen] = [new Set(decision.last?.ranked), new Set(chosenOf(decision))];
  const standings = seen.map((trial) => standingOf(stage, trial));
  // What the cloud learnt in earlier steps stays in it, whatever the ranges are now.
  const learntUpTo = Math.min(stage.firstTrial, Math.max(-1, ...ranked) + 1);
  return assignRoles(
    { stage, seen },
    (trial) => {
      const { number } = trial;
      if (ranked.has(number)) return chosen.has(number) ? 'below' : (stateRole(trial) ?? 'above');
      const standing = standings[number];
      const hasTaught = number >= decision.since && number < learntUpTo;
      return standing.status === 'usable' || hasTaught ? plainRole(trial) : standing;
    },
    standings.flatMap(({ status }, number) => (status === 'out-of-range' ? number : [])),
  );
}

export const CMA: Form<CmaDecision, CmaScene> = {
  roles,
  scene: (common, { decision }) => ({ ...common, form: 'cma', overlay: { ...decision, upTo: common.upTo } }),
  layers: [],
  output: async () => (await import('./words.ts')).CMA_OUTPUT,
};
