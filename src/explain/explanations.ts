import { recent } from '../core/recent.ts';
import { isSameList } from '../core/sorted.ts';
import { type Explanation, explainNextIn, explainTrial } from '../core/steps/explain.ts';
import type { Stage } from '../core/steps/stage.ts';
import type { Study } from '../core/study/study.ts';
import { stepAt } from '../experiment/edits.ts';
import type { ObjectiveField } from './field.ts';
import type { SelectedDecision } from './scene.ts';

type Last<T> = (inputs: readonly unknown[], make: () => T) => T;

/** Makes its value again only when an input is another. */
function keepLast<T>(): Last<T> {
  let last: { inputs: readonly unknown[]; value: T } | undefined;
  return (inputs, make) => {
    if (!last || !isSameList(last.inputs, inputs)) last = { inputs, value: make() };
    return last.value;
  };
}

/** What holds still from one scene to the next. Whoever draws many keeps one; it never changes a scene. */
export class SceneCache {
  readonly selected = keepLast<Explanation>();
  readonly ghost = keepLast<Explanation>();
  readonly landscape = recent<ObjectiveField>(1);
}

export function explainSelected(
  study: Study,
  { cursor, sampler }: SelectedDecision,
  cache = new SceneCache(),
): Explanation {
  return cache.selected([study, cursor, JSON.stringify(sampler)], () => {
    const index = stepAt(study, cursor);
    const viewed = sampler
      ? { ...study, steps: study.steps.with(index, { ...study.steps[index], sampler }) }
      : study;
    return cursor < study.trials.length ? explainTrial(viewed, cursor) : explainNextIn(viewed, index);
  });
}

/** A ghost holds for a whole drag or run, so long as its plan and its trials are the same. */
function inputsOf({ seed, directions, defaults, steps, budget, trials }: Study, number: number): unknown[] {
  return [JSON.stringify([number, seed, directions, defaults, steps, budget]), ...trials];
}

/** What the step before `stage` would have done next, had the settings not changed. */
export function ghostBefore(study: Study, { index, firstTrial }: Stage, cache: SceneCache): Explanation {
  const { seed, directions, defaults } = study;
  const [steps, trials] = [study.steps.slice(0, index), study.trials.slice(0, firstTrial)];
  const earlier = { seed, directions, defaults, steps, trials };
  return cache.ghost(inputsOf(earlier, firstTrial), () => explainNextIn(earlier, index - 1));
}

/** What the study's own sampler did, behind a previewed one. */
export function ghostOfOwn(study: Study, cursor: number, cache: SceneCache): Explanation {
  const inputs = inputsOf({ ...study, trials: study.trials.slice(0, cursor + 1) }, cursor);
  return cache.ghost(inputs, () => explainSelected(study, { cursor }));
}
