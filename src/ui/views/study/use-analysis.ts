import { useCallback, useEffect } from 'react';
import type { Finding } from '../../../analysis/findings/finding.ts';

import type { Experiment } from '../../../experiment/experiment.ts';
import type { AnalysisApi, Overview } from '../../../worker/analysis.worker.ts';
import { isFollowing } from '../../state/doc.ts';
import { useDoc } from '../../state/store.ts';
import type { Question } from '../../state/workers/bridge.ts';
import { ExperimentWorker } from '../../state/workers/experiment-worker.ts';
import { type Answer, useLatest } from '../../state/workers/use-latest.ts';

const worker = new ExperimentWorker<AnalysisApi>(
  () => new Worker(new URL('../../../worker/analysis.worker.ts', import.meta.url), { type: 'module' }),
);

/** Findings come with the experiment that they are about, which a run or an edit may since have changed. */
export interface Report {
  experiment: Experiment;
  findings: Finding[];
}

/** Coming back to the Study view should not cost the analysis again. */
const [overviews, reports] = [new WeakMap<Experiment, Overview>(), new WeakMap<Experiment, Finding[]>()];

async function askOnce<T>(
  known: WeakMap<Experiment, T>,
  experiment: Experiment,
  ask: Question<AnalysisApi, T>,
): Promise<T> {
  const answer = known.get(experiment) ?? (await worker.about(experiment, ask));
  known.set(experiment, answer);
  return answer;
}

export function useOverview(experiment: Experiment): Answer<Overview> {
  useEffect(() => () => worker.leave(), []);
  return useLatest(useCallback(() => askOnce(overviews, experiment, (api) => api.overview()), [experiment]));
}

export function useReport(experiment: Experiment): Answer<Report> {
  const isFollowed = useDoc(isFollowing);
  return useLatest(
    useCallback(
      async () => ({
        experiment,
        findings: await askOnce(reports, experiment, (api) => api.findings(isFollowed)),
      }),
      [experiment, isFollowed],
    ),
  );
}
