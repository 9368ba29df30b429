import { asRun, changesAhead } from '../../experiment/changes-ahead.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { withMends } from './apply.ts';
import type { Finding } from './finding.ts';
import { findingsOf } from './findings.ts';

export interface Advice {
  /** What the findings are about. */
  study: Experiment;
  findings: Finding[];
  /** With the mends that the user has applied since the last trial, or else with all the findings' mends. */
  mended: Experiment;
}

interface AdviceOptions {
  isFollowed?: boolean;
  /** Picks the findings whose mends to take, in place of all or of those already applied. */
  choose?(findings: Finding[]): Finding[];
}

export function adviceOn(experiment: Experiment, { isFollowed, choose }: AdviceOptions = {}): Advice {
  const isMended = changesAhead(experiment).mends.length > 0;
  // A mend silences its finding, which a reader still needs to see.
  const study = isMended ? asRun(experiment) : experiment;
  const findings = findingsOf(study, undefined, isFollowed);
  const mended = isMended && !choose ? experiment : withMends(study, choose?.(findings) ?? findings);
  return { study, findings, mended };
}
