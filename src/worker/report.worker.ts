import { expose } from 'comlink';
import { adviceOn } from '../analysis/findings/findings.ts';
import { toReport } from '../report/report.ts';
import { current, sync } from './mirror.ts';

const api = {
  sync,
  report: (isFollowed: boolean): string => toReport(adviceOn(current(), { isFollowed })),
};

export type ReportApi = typeof api;

expose(api);
