import { inviteCollection } from '../../core/cost/garbage.ts';
import { isLarge } from '../../core/cost/size.ts';
import { recent } from '../../core/recent.ts';
import { perObject } from '../../core/records.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import type { Decision } from '../../core/samplers/registry.ts';
import type { Model } from '../../core/samplers/tpe/decision.ts';
import { ColumnPool } from '../../core/samplers/tpe/density/columns.ts';
import { type Explanation, explainNextIn, explainTrial } from '../../core/steps/explain.ts';
import type { Study } from '../../core/study/study.ts';
import { stepAt } from '../../experiment/edits.ts';

/** The decision to look at: trial `cursor`'s, optionally as another sampler would have made it. */
export interface Subject {
  cursor: number;
  sampler?: SamplerOptions;
}

/** One drawing asks for the same decision several times, so each study remembers its last few. */
const memoryOf = perObject((_: Study) => recent<Explanation>(3));

let large: { pool: ColumnPool; study?: Study; key?: string; explanation?: Explanation } | undefined;

/** In a large study, each explanation is written over the mixtures of the last, so read those first. */
export function remembered(study: Study, key: string, explain: () => Explanation): Explanation {
  if (!isLarge(study.trials)) {
    large = undefined;
    return memoryOf(study)(key, explain);
  }
  if (large?.explanation && large.study === study && large.key === key) return large.explanation;
  const pool = large?.pool ?? new ColumnPool();
  large = { pool };
  inviteCollection(study.trials);
  const explanation = pool.lend(study.trials.length, explain);
  large = { pool, study, key, explanation };
  return explanation;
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
