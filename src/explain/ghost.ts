// A ghost is the decision as it was before a change, drawn behind the present one.

import type { GpDecision } from '../core/samplers/gp/decision.ts';
import { isSameList } from '../core/sorted.ts';
import { type Explanation, explainNextIn } from '../core/steps/explain.ts';
import type { Stage } from '../core/steps/stage.ts';
import type { Study } from '../core/study/study.ts';
import { explainSubject, remembered } from './explanations.ts';
import { type CurveKind, type Curves, curvesOf } from './parzen/curves.ts';
import { situationOf, slicePoint } from './scene.ts';

export interface Ghost {
  curves?: Curves;
  /** A Gaussian process is sliced where the present one is, which moves with every frame. */
  gp?: { stage: Stage; decision: GpDecision };
}

/** The parameter to draw along, and how. */
type Along = [name: string, kind: CurveKind];

let last: { trials: Study['trials']; key: string; ghost: Ghost } | undefined;

/** It holds for a whole drag or run, so long as the plan and the trials of `basis` are the same. */
function ghostOf(
  study: Study,
  basis: Study,
  number: number,
  [name, kind]: Along,
  explain: () => Explanation,
): Ghost {
  const { trials, seed, directions, defaults, steps, budget } = basis;
  const key = JSON.stringify([number, name, kind, seed, directions, defaults, steps, budget]);
  if (last?.key === key && isSameList(last.trials, trials)) return last.ghost;
  const explanation = explain();
  const { stage, decision } = explanation;
  // The curves are as they were, so a slice goes through that decision's own pick.
  const ghost =
    decision.form === 'gp'
      ? { gp: { stage, decision } }
      : {
          curves: curvesOf(explanation, name, { kind, through: slicePoint(situationOf(study, explanation)) }),
        };
  last = { trials, key, ghost };
  return ghost;
}

/** What the step before `stage` would have done next, had the settings not changed. */
export function ghostBefore(study: Study, { index, firstTrial }: Stage, along: Along): Ghost {
  const { seed, directions, defaults, steps, trials } = study;
  const basis = {
    seed,
    directions,
    defaults,
    steps: steps.slice(0, index),
    trials: trials.slice(0, firstTrial),
  };
  return ghostOf(study, basis, firstTrial, along, () =>
    remembered(study, `before ${index}`, () => explainNextIn(basis, index - 1)),
  );
}

/** What the study's own sampler did, behind a previewed one. */
export function ghostOfOwn(study: Study, cursor: number, along: Along): Ghost {
  const basis = { ...study, trials: study.trials.slice(0, cursor + 1) };
  return ghostOf(study, basis, cursor, along, () => explainSubject(study, { cursor }));
}
