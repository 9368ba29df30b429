// A decision with nothing to draw, which gives its own reason: a random draw, or the next point of a grid.

import { sentences } from '../../core/format.ts';
import { traitsOf } from '../../core/samplers/options.ts';
import type { Decision } from '../../core/samplers/registry.ts';
import type { Form } from '../forms.ts';
import { plainRoles } from '../roles.ts';
import type { Scene } from '../scene.ts';
import { historySentence } from '../words.ts';

export interface PlainScene extends Scene {
  form: 'plain';
  reason: string;
}

export const PLAIN: Form<Extract<Decision, { form: 'plain' }>, PlainScene> = {
  roles: plainRoles,
  scene: (common, { decision }) => ({ ...common, form: 'plain', reason: decision.reason }),
  layers: [],
  output: async () => ({
    text: (_study, scene) => [plainSentence(scene)],
    json: ({ decision: { kind, suggestion } }) => ({ kind, suggestion }),
  }),
};

/** What became of the history, if the sampler reads it, and then the reason that a plain decision gives. */
export function plainSentence(scene: PlainScene): string {
  return sentences(traitsOf(scene.sampler).usesHistory && historySentence(scene), scene.reason);
}
