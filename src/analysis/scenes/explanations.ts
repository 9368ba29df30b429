import { MANY_TRIALS } from '../../core/limits.ts';
import { perObject } from '../../core/records.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import type { Decision } from '../../core/samplers/registry.ts';
import type { Model } from '../../core/samplers/tpe/decision.ts';
import { type Explanation, explainNextIn, explainTrial } from '../../core/steps/explain.ts';
import type { Study } from '../../core/study/study.ts';
import { stepAt } from '../../experiment/edits.ts';
import { recent } from '../recent.ts';

/** The decision to look at: trial `cursor`'s, optionally as another sampler would have made it. */
export interface Subject {
  cursor: number;
  sampler?: SamplerOptions;
}

function explainAfresh(study: Study, { cursor, sampler }: Subject, spent?: Decision): Explanation {
  const index = stepAt(study, cursor);
  const viewed = sampler
    ? { ...study, steps: study.steps.with(index, { ...study.steps[index], sampler }) }
    : study;
  return cursor < study.trials.length
    ? explainTrial(viewed, cursor, spent)
    : explainNextIn(viewed, index, spent);
}

/** One drawing asks for the same decision several times, so each study remembers its last few. */
const memoryOf = perObject((_: Study) => recent<Explanation>(3));

let lastLarge: { study: Study; key: string; explanation: Explanation } | undefined;

/** In a study of many trials, an explanation is built in the memory of the last, whose mixtures must not be read again. */
export function explainSubject(study: Study, subject: Subject): Explanation {
  const key = JSON.stringify([subject.cursor, subject.sampler]);
  const last = lastLarge;
  if (last?.study === study && last.key === key) return last.explanation;
  lastLarge = undefined;
  if (study.trials.length <= MANY_TRIALS) return memoryOf(study)(key, () => explainAfresh(study, subject));
  lastLarge = { study, key, explanation: explainAfresh(study, subject, last?.explanation.decision) };
  return lastLarge.explanation;
}

let lastBefore: { trials: Study['trials']; plan: string; explanation: Explanation } | undefined;

/** What the step before would have done next, had the settings not changed. It holds for a whole drag. */
export function explainBefore(study: Study, { stage }: Explanation): Explanation {
  const { trials, seed, directions, defaults } = study;
  const earlier = { seed, directions, defaults, steps: study.steps.slice(0, stage.index) };
  const plan = JSON.stringify(earlier);
  if (lastBefore?.trials !== trials || lastBefore.plan !== plan) {
    const explanation = explainNextIn(
      { ...earlier, trials: trials.slice(0, stage.firstTrial) },
      stage.index - 1,
    );
    lastBefore = { trials, plan, explanation };
  }
  return lastBefore.explanation;
}

export function modelWith(decision: Decision, name: string): Model | undefined {
  return decision.form === 'parzen' ? decision.models.find(({ names }) => names.includes(name)) : undefined;
}
