import { isLarge } from '../../../core/cost/size.ts';
import { perObject } from '../../../core/records.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import type { Place } from '../../../experiment/place.ts';
import { type Audit, carriedOver, carriedTrials, stillKnown } from '../../../formats/link/known.ts';
import type { WrittenLink } from '../../../formats/link/write.ts';
import type { LinkApi } from '../../../worker/link.worker.ts';
import { ExperimentWorker } from './experiment-worker.ts';

export const linkWorker = new ExperimentWorker<LinkApi>(
  () => new Worker(new URL('../../../worker/link.worker.ts', import.meta.url), { type: 'module' }),
);

/** Kept here, so that a worker which has been freed need not replay the study again. */
let audit: Audit | undefined;

/** The worker has replayed a link to this. */
export function takeReplay(replay: Audit): void {
  audit = replay;
  linkWorker.hasAlready(replay.experiment);
  linkWorker.release();
}

function finishedAudit(experiment: Experiment): Audit | undefined {
  const finished = carriedOver(audit, experiment);
  audit = finished ?? audit;
  return finished;
}

function auditFurther(experiment: Experiment): Promise<Audit> {
  return linkWorker.about(experiment, async (api) => {
    audit = { ...(await api.audit(stillKnown(audit, experiment))), experiment };
    return audit;
  });
}

/** All that the worker needs to write a link. A small study stays whole there, ready for its next audit. */
const copyToWrite = perObject((audited: Audit): Experiment => {
  const { experiment } = audited;
  return isLarge(experiment.trials) ? { ...experiment, trials: carriedTrials(audited).flat() } : experiment;
});

/** Whether its link can be written without sending a large study to the worker. */
export function isQuickToLink(experiment: Experiment): boolean {
  const audited = finishedAudit(experiment);
  return !isLarge((audited ? copyToWrite(audited) : experiment).trials);
}

/** The link, or else how many trials have been replayed to see whether it can leave them out: ask again. */
export async function askForLink(experiment: Experiment, place: Place): Promise<WrittenLink | number> {
  const audited = finishedAudit(experiment) ?? (await auditFurther(experiment));
  const { replayed, digest } = audited;
  if (digest === undefined) return replayed.reduce((sum, count) => sum + count, 0);
  const link = linkWorker.about(copyToWrite(audited), (api) => api.write({ replayed, digest }, place));
  linkWorker.release();
  return link;
}

export function pageAddress(): string {
  return location.origin + location.pathname;
}
