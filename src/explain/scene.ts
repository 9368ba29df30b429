// A scene is one decision as plain data, which can leave a worker. This is the part that every form has.

import type { Axis } from '../analysis/axis.ts';
import type { Suggestion } from '../core/samplers/definition.ts';
import type { SamplerOptions } from '../core/samplers/options.ts';
import type { Decision } from '../core/samplers/registry.ts';
import type { Params, Side, Space } from '../core/space/parameter.ts';
import type { Widening } from '../core/steps/widening.ts';
import type { ObjectiveLine } from './field.ts';
import type { TrialRoles } from './roles.ts';

export type FormName = Decision['form'];

/** The moves in which a decision is told. All forms share these keys, so a change of sampler keeps the place. */
export const PHASES = ['split', 'fit', 'draw', 'pick'] as const;

export type Phase = (typeof PHASES)[number];

/** Trial `cursor`'s decision, optionally as another sampler would have made it. */
export interface SelectedDecision {
  cursor: number;
  sampler?: SamplerOptions;
}

/** `marginal`: the other parameters are averaged out. `slice`: they stay at the selected trial's values. */
export type CurveKind = 'marginal' | 'slice';

/** How a scene is to be drawn. */
interface Look {
  /** The last move to draw; by default all. */
  upTo?: Phase;
  byRank?: boolean;
}

export interface SceneRequest extends SelectedDecision, Look {
  parameter?: string;
  curveKind: CurveKind;
  /** Whose kernels to draw one by one. */
  kernels?: 'all' | number;
  /** Leaves out the ghost: the decision as it was before a change, which is drawn behind the present one. */
  withoutGhost?: boolean;
}

/** What the main plot and the map of a decision have in common. */
export interface DecisionFacts extends Omit<TrialRoles, 'excluded'> {
  number: number;
  step: number;
  sampler: SamplerOptions;
  form: FormName;
  /** With `around` worked out. */
  space: Space;
  held: Params;
  /** The range that each parameter had before this step, where that was another. */
  before: Space;
  suggestion: Suggestion;
  /** The selected trial's parameters: those it ran with; or those suggested, if it has not run or is being previewed. */
  point?: Params;
  /** The trial ran with other parameters than those suggested, as an imported one does. */
  differs: boolean;
  /** Where a sampler that walks stands. The map is a slice through there. */
  position?: Params;
  /** What the form's own marks on the map are drawn from, such as a climb's path. */
  overlay?: unknown;
}

/** One decision along one parameter. Each form adds its own data. */
export interface Scene extends DecisionFacts, TrialRoles, Look {
  axis: Axis;
  /** The trial is drawn at random, because the model has too few results. */
  startup?: boolean;
  /** For the next trial: the ranges that the run will move first. */
  moves?: Widening['ranges'];
  /** For the next trial: the best one lies on this bound, which cannot widen. The reason is as `stopOf` gives it. */
  stopped?: { side: Side; reason: string };
  /** The formula along the axis, in a study of one parameter, which has no map. */
  objective?: ObjectiveLine;
}

/** A scene's facts alone, to send to the worker that maps the same decision. */
export function factsIn(scene: DecisionFacts): DecisionFacts {
  const { roles, used, outOfRange, number, step, sampler, form, space, held, before } = scene;
  const { suggestion, point, differs, position, overlay } = scene;
  const trials = { roles, used, outOfRange };
  return {
    ...trials,
    number,
    step,
    sampler,
    form,
    space,
    held,
    before,
    suggestion,
    point,
    differs,
    position,
    overlay,
  };
}

/** For what is about one form alone, such as a lesson on TPE. Undefined if the scene has another. */
export function ofForm<Name extends FormName, Any extends Scene>(
  form: Name,
  scene: Any,
): Extract<Any, { form: Name }> | undefined {
  const hasForm = (one: Any): one is Extract<Any, { form: Name }> => one.form === form;
  return hasForm(scene) ? scene : undefined;
}

/** Whether a decision that is built up move by move has come to `phase`. */
export function hasReached({ upTo = 'pick' }: Look, phase: Phase): boolean {
  return PHASES.indexOf(phase) <= PHASES.indexOf(upTo);
}
