import { useCallback } from 'react';
import type { Review } from '../../../analysis/findings/findings.ts';
import { perObject } from '../../../core/records.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { AnalysisApi, Overview } from '../../../worker/analysis.worker.ts';
import type { Question } from '../../../workspace/bridge.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import type { ExperimentWorker } from '../../../workspace/workers.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { type Answer, useLatest } from '../../state/use-latest.ts';

/** Coming back to the Study view should not cost the analysis again. A followed study has findings of its own. */
const answersOf = perObject(({ workers: { analysis } }: Workspace) => ({
  overview: once(analysis, (api) => api.overview()),
  review: once(analysis, (api) => api.review(false)),
  followedReview: once(analysis, (api) => api.review(true)),
}));

/** Asks about each experiment until it has an answer, and then no more. */
function once<T>(
  worker: ExperimentWorker<AnalysisApi>,
  ask: Question<AnalysisApi, T>,
): (experiment: Experiment) => Promise<T> {
  const known = new WeakMap<Experiment, T>();
  return async (experiment) => {
    const answer = known.get(experiment) ?? (await worker.about(experiment, ask));
    known.set(experiment, answer);
    return answer;
  };
}

export function useOverview(experiment: Experiment): Answer<Overview> {
  const { overview } = answersOf(useWorkspace());
  return useLatest(useCallback(() => overview(experiment), [overview, experiment]));
}

/** It comes with the study that it is about, which a run or an edit may since have changed. */
export function useReview(experiment: Experiment): Answer<Review> {
  const ask = answersOf(useWorkspace())[useDoc(isFollowing) ? 'followedReview' : 'review'];
  return useLatest(
    useCallback(async () => ({ study: experiment, ...(await ask(experiment)) }), [ask, experiment]),
  );
}
