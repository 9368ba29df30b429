import { expose } from 'comlink';
import { compare } from '../analysis/compare/comparison.ts';
import { type ComparedStudy, summarise } from '../analysis/compare/summary.ts';
import { adviceOn } from '../analysis/findings/findings.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { sendable } from '../formats/link/private-text.ts';
import { withContents } from '../formats/standalone.ts';
import { toComparisonReport } from '../report/comparison.ts';
import { toReport } from '../report/report.ts';
import { current, sync } from './mirror.ts';

const api = {
  sync,
  report: (isFollowed: boolean): string => toReport(adviceOn(current(), { isFollowed })),
  summary: (source?: string): ComparedStudy => summarise(current(), source),
  comparisonReport: (studies: ComparedStudy[], sameObjective: boolean): string =>
    toComparisonReport(compare(studies, sameObjective)),
  fileToSend(blank: string, viewState: ViewState, picked: readonly string[], page: string) {
    const sent = sendable(current(), viewState, picked);
    return { html: withContents(blank, { ...sent, page }), leftOut: sent.leftOut };
  },
};

export type ReportApi = typeof api;

expose(api);
