import { formatNumber, formatParams, outcomeText } from '../core/format.ts';
import type { Params } from '../core/space/parameter.ts';
import type { Explanation } from '../core/steps/explain.ts';
import type { Study } from '../core/study/study.ts';
import type { Objectives } from '../experiment/experiment.ts';
import { climbSentences, knownValue } from './climb/words.ts';
import { type DecisionScene, sceneOf } from './decision-scene.ts';
import { gpStoryOf } from './gp/story.ts';
import { forecastText, GP_SENTENCES } from './gp/words.ts';
import { densitiesAt, forecastsAt } from './output-json.ts';
import { storyOf } from './parzen/story.ts';
import { caveatSentence, GP_PHASES, PHASES, plainSentence, SENTENCES } from './parzen/words.ts';

function reasons(study: Study, { stage, decision }: Explanation, scene: DecisionScene): string[] {
  switch (decision.form) {
    case 'parzen': {
      const tpe = storyOf(decision, scene.axis.name);
      const phases = tpe.startup ? PHASES.filter((phase) => phase !== 'pick') : PHASES;
      return phases.map((phase) => `${`${phase}:`.padEnd(7)}${SENTENCES[phase](study, scene, tpe)}`);
    }
    case 'gp': {
      const gp = gpStoryOf(stage, decision);
      const phases = gp.candidates.length > 0 ? PHASES : PHASES.filter((phase) => phase !== 'pick');
      return phases.map((phase) => `${`${GP_PHASES[phase]}:`.padEnd(8)}${GP_SENTENCES[phase](scene, gp)}`);
    }
    case 'climb': {
      const neighbours = decision.neighbours.map(
        (neighbour) => `  ${formatParams(neighbour.params)}: ${knownValue(study, scene, neighbour)}`,
      );
      return [
        climbSentences(study, scene, decision),
        ...(neighbours.length > 0 ? ['Neighbours:', ...neighbours] : []),
      ];
    }
    case 'plain':
      return [plainSentence(scene)];
  }
}

function readingsAt(explanation: Explanation, points: readonly Params[]): string[] {
  const { decision } = explanation;
  if (decision.form === 'gp')
    return forecastsAt(explanation, decision, points).map((forecast) =>
      forecast
        ? `expected ${forecastText(forecast)}, score ${formatNumber(Math.exp(forecast.score))}`
        : 'nothing is fitted yet',
    );
  if (decision.form !== 'parzen') return [];
  return densitiesAt(explanation, decision, points).map(
    ({ logBelow, logAbove }) => `log l = ${formatNumber(logBelow)}, log g = ${formatNumber(logAbove)}`,
  );
}

/** The same words as the page's "Why this trial?". */
export function explanationText(
  study: Study & Objectives,
  explanation: Explanation,
  points: readonly Params[],
): string {
  const { number, stage, decision } = explanation;
  const scene = sceneOf(
    study,
    explanation,
    decision.form === 'parzen' ? decision.models.at(0)?.names[0] : undefined,
  );
  const trial = study.trials.at(number);
  const what = scene.point ? formatParams(scene.point) : 'nothing can be suggested';
  const caveat = caveatSentence(study, scene);
  return [
    `Trial ${number} (steps[${stage.index}], ${decision.kind}): ${what}${trial ? ` → ${outcomeText(trial, study.names)}` : ' (not run yet)'}`,
    '',
    ...reasons(study, explanation, scene),
    ...(caveat ? [caveat] : []),
    ...readingsAt(explanation, points).map(
      (reading, index) => `At ${formatParams(points[index])}: ${reading}`,
    ),
  ].join('\n');
}
