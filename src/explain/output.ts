// What `parzen explain` prints.

import { InputError } from '../core/errors.ts';
import { formatParams, outcomeText, trialName } from '../core/format.ts';
import { own } from '../core/records.ts';
import type { Decision } from '../core/samplers/registry.ts';
import type { Params } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import type { Study } from '../core/study/study.ts';
import type { Objectives } from '../experiment/experiment.ts';
import { sceneOf } from './decision-scene.ts';
import { type DecisionScene, type FormOutput, formOf } from './forms.ts';
import { caveatSentence } from './words.ts';

/** Refuses a point with a parameter that the step lacks, or with a value of the wrong type. */
function checkPoints({ stage }: Explanation, points: readonly Params[]): void {
  for (const [index, point] of points.entries())
    for (const [name, value] of Object.entries(point)) {
      if (!stage.slots.some((slot) => slot.name === name))
        throw new InputError(`--at: point ${index}: this step has no parameter "${name}"; remove it`);
      const type = own(stage.space, name)?.type ?? 'categorical';
      if (type !== 'categorical' && typeof value !== 'number')
        throw new InputError(`--at: point ${index}: "${name}" must be a number`);
    }
}

async function outputFor(
  explanation: Explanation,
  points: readonly Params[],
): Promise<FormOutput<Decision, DecisionScene>> {
  const output = await formOf(explanation.decision).output();
  // A form without a model has no use for the points.
  if (output.textAt) checkPoints(explanation, points);
  return output;
}

export async function explanationJson(explanation: Explanation, points: readonly Params[]): Promise<object> {
  const output = await outputFor(explanation, points);
  return { trial: explanation.number, step: explanation.stage.index, ...output.json(explanation, points) };
}

/** The same words as the page's "Why this trial?". */
export async function explanationText(
  study: Study & Objectives,
  explanation: Explanation,
  points: readonly Params[],
): Promise<string> {
  const { number, stage, decision } = explanation;
  const output = await outputFor(explanation, points);
  const scene = sceneOf(study, explanation, output.parameter?.(decision));
  const trial = study.trials.at(number);
  const what = scene.point ? formatParams(scene.point) : 'nothing can be suggested';
  const caveat = caveatSentence(study, scene);
  return [
    `${trialName(trial ?? { number }, 'Trial')} (steps[${stage.index}], ${decision.kind}): ${what}${trial ? ` → ${outcomeText(trial, study.names)}` : ' (not run yet)'}`,
    '',
    ...output.text(study, scene),
    ...(caveat ? [caveat] : []),
    ...(output.textAt?.(explanation, points) ?? []).map(
      (words, index) => `At ${formatParams(points[index])}: ${words}`,
    ),
  ].join('\n');
}
