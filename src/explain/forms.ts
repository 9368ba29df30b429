import type { Decision } from '../core/samplers/registry.ts';
import { CLIMB } from './climb/form.ts';
import type { Form, ModelLayer } from './form.ts';
import { GP } from './gp/form.ts';
import { PARZEN } from './parzen/form.ts';
import { PLAIN } from './plain/form.ts';
import type { FormName, Scene } from './scene.ts';

/** Every form that a sampler's decision can take. The tables of figures and of panels take their types from it. */
const FORMS = { parzen: PARZEN, gp: GP, climb: CLIMB, plain: PLAIN } satisfies {
  [Name in FormName]: Form<Extract<Decision, { form: Name }>, Scene & { form: Name }, ModelLayer>;
};

type FormNamed<Name extends FormName> = (typeof FORMS)[Name & keyof typeof FORMS];

/** The scene of one form, or by default of any. */
export type DecisionScene<Name extends FormName = FormName> = ReturnType<FormNamed<Name>['scene']>;

export type LayerOf<Name extends FormName> = FormNamed<Name>['layers'][number]['name'];

export function formOf({ form }: { form: FormName }): Form<Decision, DecisionScene, ModelLayer> {
  return FORMS[form];
}
