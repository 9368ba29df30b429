import { expose } from 'comlink';
import { adviceOn } from '../analysis/findings/findings.ts';
import type { ViewState } from '../experiment/view-state.ts';
import { sendable } from '../formats/link/private-text.ts';
import { withContents } from '../formats/standalone.ts';
import { toReport } from '../report/report.ts';
import { current, sync } from './mirror.ts';

const api = {
  sync,
  report: (isFollowed: boolean): string => toReport(adviceOn(current(), { isFollowed })),
  fileToSend(blank: string, viewState: ViewState, picked: readonly string[], page: string) {
    const sent = sendable(current(), viewState, picked);
    return { html: withContents(blank, { ...sent, page }), leftOut: sent.leftOut };
  },
};

export type ReportApi = typeof api;

expose(api);
