import type { ClimbDecision } from '../../core/samplers/hill-climb/decision.ts';
import type { Form } from '../form.ts';
import { plainRoles } from '../roles.ts';
import type { Scene } from '../scene.ts';

export interface ClimbScene extends Scene {
  form: 'climb';
  /** The whole decision, since the map draws all of it. */
  overlay: ClimbDecision;
}

export const CLIMB: Form<ClimbDecision, ClimbScene> = {
  roles: plainRoles,
  scene: (common, { decision }) => ({
    ...common,
    form: 'climb',
    overlay: decision,
    position: decision.path.at(-1)?.params,
  }),
  layers: [],
  output: async () => (await import('./output.ts')).CLIMB_OUTPUT,
};
