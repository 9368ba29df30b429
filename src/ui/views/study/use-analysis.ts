import { useCallback } from 'react';
import type { Finding } from '../../../analysis/findings/finding.ts';

import type { Experiment } from '../../../experiment/experiment.ts';
import type { AnalysisApi, Overview } from '../../../worker/analysis.worker.ts';
import type { Question } from '../../../workspace/bridge.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { type Answer, useLatest } from '../../state/use-latest.ts';

/** Findings come with the experiment that they are about, which a run or an edit may since have changed. */
export interface Report {
  experiment: Experiment;
  findings: Finding[];
}

/** Coming back to the Study view should not cost the analysis again. */
const [overviews, reports] = [new WeakMap<Experiment, Overview>(), new WeakMap<Experiment, Finding[]>()];

async function askOnce<T>(
  workspace: Workspace,
  known: WeakMap<Experiment, T>,
  experiment: Experiment,
  ask: Question<AnalysisApi, T>,
): Promise<T> {
  const answer = known.get(experiment) ?? (await workspace.workers.analysis.about(experiment, ask));
  known.set(experiment, answer);
  return answer;
}

export function useOverview(experiment: Experiment): Answer<Overview> {
  const workspace = useWorkspace();
  return useLatest(
    useCallback(() => askOnce(workspace, overviews, experiment, (api) => api.overview()), [experiment]),
  );
}

export function useReport(experiment: Experiment): Answer<Report> {
  const workspace = useWorkspace();
  const isFollowed = useDoc(isFollowing);
  return useLatest(
    useCallback(
      async () => ({
        experiment,
        findings: await askOnce(workspace, reports, experiment, (api) => api.findings(isFollowed)),
      }),
      [experiment, isFollowed],
    ),
  );
}
