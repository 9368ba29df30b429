import { formatParams } from '../../core/format.ts';
import type { ClimbDecision } from '../../core/samplers/hill-climb/decision.ts';
import type { FormOutput } from '../form.ts';
import type { ClimbScene } from './form.ts';
import { climbSentences, knownValue } from './words.ts';

export const CLIMB_OUTPUT: FormOutput<ClimbDecision, ClimbScene> = {
  text(study, scene) {
    const neighbours = scene.overlay.neighbours.map(
      (neighbour) => `  ${formatParams(neighbour.params)}: ${knownValue(study, scene, neighbour)}`,
    );
    return [climbSentences(study, scene), ...(neighbours.length > 0 ? ['Neighbours:', ...neighbours] : [])];
  },
  json: ({ decision: { form: _form, ...climb } }) => climb,
};
