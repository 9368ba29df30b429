// What a form of decision must supply, apart from its figures (`figure-parts.ts`) and its panels in the page.

import type { Decision } from '../core/samplers/registry.ts';
import type { Params } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import type { Study } from '../core/study/study.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { CLIMB } from './climb/form.ts';
import { CMA } from './cma/form.ts';
import type { Field } from './field.ts';
import { GP } from './gp/form.ts';
import { PARZEN } from './parzen/form.ts';
import { PLAIN } from './plain/form.ts';
import type { TrialRoles } from './roles.ts';
import type { DecisionFacts, FormName, Scene, SceneRequest } from './scene.ts';

export interface Explained<Made extends Decision> extends Explanation {
  decision: Made;
}

export interface CurveRequest<Made extends Decision> extends SceneRequest {
  /** The decision before a previewed setting or a change of ranges, if there is one of the same form. */
  ghost(): Explained<Made> | undefined;
}

export type MapChoice = NonNullable<ViewState['map']>;
export type Layer = NonNullable<MapChoice['layer']>;

/** A layer of the map that comes from a sampler's model. */
export type ModelLayer = Exclude<Layer, 'objective' | 'fitted'>;

export interface ModelField {
  /** Undefined unless both parameters are modelled. */
  density?: Field;
  /** Whether one model has both. */
  joint?: boolean;
  /** Those of the two that the sampler has left out of its joint model. */
  independent?: string[];
}

/** What `parzen explain` prints. `points` are those of `--at`. */
export interface FormOutput<Made extends Decision, Own extends Scene> {
  /** The parameter that the text is about; by default the step's first. */
  parameter?(decision: Made): string | undefined;
  text(study: Study, scene: Own): string[];
  /** What the model makes of each point. */
  textAt?(explanation: Explained<Made>, points: readonly Params[]): string[];
  json(explanation: Explained<Made>, points: readonly Params[]): object;
}

export interface Form<Made extends Decision, Own extends Scene, Name extends ModelLayer = never> {
  roles(explanation: Explained<Made>): TrialRoles;
  /** Without a `request` the scene is only to be told in words, and needs no curves. */
  scene(common: Scene, explanation: Explained<Made>, request?: CurveRequest<Made>): Own;
  /** In the order that the map offers them. */
  layers: {
    name: Name;
    field(explanation: Explained<Made>, names: [string, string], facts: DecisionFacts): ModelField;
  }[];
  /** A promise, so that a long one can be left out of the page's first download. */
  output(): Promise<FormOutput<Made, Own>>;
}

/** Every form that a sampler's decision can take. The tables of figures and of panels take their types from it. */
const FORMS = { parzen: PARZEN, gp: GP, cma: CMA, climb: CLIMB, plain: PLAIN } satisfies {
  [Name in FormName]: Form<Extract<Decision, { form: Name }>, Scene & { form: Name }, ModelLayer>;
};

type FormNamed<Name extends FormName> = (typeof FORMS)[Name & keyof typeof FORMS];

/** The scene of one form, or by default of any. */
export type DecisionScene<Name extends FormName = FormName> = ReturnType<FormNamed<Name>['scene']>;

export type LayerOf<Name extends FormName> = FormNamed<Name>['layers'][number]['name'];

export function formOf({ form }: { form: FormName }): Form<Decision, DecisionScene, ModelLayer> {
  return FORMS[form];
}
