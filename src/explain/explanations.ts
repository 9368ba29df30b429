import type { SamplerOptions } from '../core/samplers/options.ts';
import type { Decision } from '../core/samplers/registry.ts';
import type { Model } from '../core/samplers/tpe/decision.ts';
import { type Explanation, explainNextIn, explainTrial } from '../core/steps/explain.ts';
import type { Study } from '../core/study/study.ts';
import { stepAt } from '../experiment/edits.ts';

/** The decision to look at: trial `cursor`'s, optionally as another sampler would have made it. */
export interface Subject {
  cursor: number;
  sampler?: SamplerOptions;
}

/** One drawing asks for the same decision several times. */
let last: { study: Study; key: string; explanation: Explanation } | undefined;

export function remembered(study: Study, key: string, explain: () => Explanation): Explanation {
  if (last?.study === study && last.key === key) return last.explanation;
  last = { study, key, explanation: explain() };
  return last.explanation;
}

export function explainSubject(study: Study, { cursor, sampler }: Subject): Explanation {
  return remembered(study, JSON.stringify([cursor, sampler]), () => {
    const index = stepAt(study, cursor);
    const viewed = sampler
      ? { ...study, steps: study.steps.with(index, { ...study.steps[index], sampler }) }
      : study;
    return cursor < study.trials.length ? explainTrial(viewed, cursor) : explainNextIn(viewed, index);
  });
}

export function modelWith(decision: Decision, name: string): Model | undefined {
  return decision.form === 'parzen' ? decision.models.find(({ names }) => names.includes(name)) : undefined;
}
